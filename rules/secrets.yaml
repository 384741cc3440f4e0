# Shapes that are redacted from quotes (credential, home) or refused by the store (credential,
# personal). Patterns are Python regexes. A group named `keep` is context that stays visible.
# Every match holds one of the lower-case `hints`; a shape without hints is always tried.
# A group named `literal` must be no placeholder, variable, path or regex. One named `unwordly` must
# also mix letters with digits or signs, and one named `random` must look generated.
- kind: private key
  group: credential
  hints: [private key]
  pattern: '-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----(?:(?:[\s>]|\\n){0,40}[A-Za-z0-9+/=]{16,})*(?:[^-]{0,200}-----END [A-Z ]{0,40}-----)?'
- kind: AWS access key
  group: credential
  hints: [akia, asia]
  pattern: '\b(?:AKIA|ASIA)[A-Z0-9]{16}\b'
- kind: GitHub token
  group: credential
  hints: [ghp_, gho_, ghu_, ghs_, ghr_, github_pat_]
  pattern: '\b(?:gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,})'
- kind: Slack token
  group: credential
  hints: [xox, hooks.slack.com]
  pattern: '\bxox[abeprs]-[\w-]{10,}|hooks\.slack\.com/services/[\w/]{20,}'
- kind: API key
  group: credential
  hints: [sk-, k_live_, k_test_, aiza, glpat-, npm_, hf_, pypi-, whsec_]
  pattern: '(?<![\w-])(?:sk-(?=[\w-]{0,200}[\dA-Z])[\w-]{20,}|[sr]k_(?:live|test)_\w{10,}|AIza[\w-]{30,}|glpat-[\w-]{20,}|(?:npm|hf|whsec)_[A-Za-z0-9]{30,}|pypi-[\w-]{50,})'
- kind: JSON web token
  group: credential
  hints: [eyj]
  pattern: '(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}'
- kind: API key
  group: credential
  hints: [sg., shpat_, shpss_, dop_v1_, ya29., gocspx-, xapp-, lin_api_, hvs., age-secret-key-, /api/webhooks/]
  pattern: '(?<![\w-])(?:SG\.[\w-]{16,}\.[\w-]{16,}|(?:shpat|shpss|dop_v1|lin_api)_[A-Za-z0-9]{30,}|(?:ya29\.|hvs\.|GOCSPX-|xapp-|AGE-SECRET-KEY-)[\w-]{20,})|(?P<keep>/api/webhooks/\d{10,30}/)[\w-]{20,}'
- kind: bearer token
  group: credential
  hints: ["bearer ", "basic ", authorization]
  pattern: '(?P<keep>\b(?:[Bb]earer|(?i:Authorization["'']?: ["'']?(?:Basic|Token|Bot|ApiKey))) `?)(?=[\w.~+/=-]{0,200}[\d=])(?P<literal>[\w.~+/=-]{12,})'
- kind: password in a URL
  group: credential
  hints: ["://"]
  pattern: '(?P<keep>://[^\s:/@]{0,100}:)(?![$<{\[*])[^\s/`]{1,200}(?=@)'
- kind: token in a URL
  group: credential
  hints: ["://"]
  pattern: '(?P<keep>://)(?P<random>[\w.~%-]{16,200})(?=(?::\[redacted\]|:)?@)'
- kind: token in a URL
  group: credential
  hints: [key=, sig=, signature=, auth=, code=]
  pattern: '(?i)(?P<keep>[?&](?:key|sig|(?:x-\w{1,9}-)?signature|auth|code)=)(?P<random>[\w.~%+/=-]{16,400})'
# Assigned, quoted or given to a flag, any value is a password.
- kind: password
  group: credential
  hints: [pass, pwd, _pw, mysql, curl, redis-cli, docker login, identified by]
  pattern: '(?P<keep>(?:(?i:passw(?:or[dt]|d)|passphrase)|(?<![A-Z$])(?<!\$\{)(?i:pwd)|_PASS|_PW)(?:["'']? ?(?:=>|:=|[=:]) ?["'']|=(?![a-z_.]+[,)]))|--(?:[a-z]{1,20}-)?pass(?:word|wd|phrase)? ["'']|\bmysql\w* [^\n`|]{0,100}? -p["'']?|\b(?:sshpass -p|redis-cli (?:[^\n`|]{0,100}? )?-a|docker login [^\n`|]{0,100}?-p) ["'']?|\bcurl [^\n`|]{0,200}?(?:-u|--user) ["'']?[\w.@-]{1,60}:|\b(?:PASSWORD|IDENTIFIED BY) '')(?P<literal>(?<=")[^\s"`][^"`\n]{3,80}(?=")|(?<='')[^\s''`][^''`\n]{3,80}(?='')|[^\s"''`]{4,200})'
- kind: password
  group: credential
  hints: [passw, passphrase]
  pattern: '(?i)(?P<keep>(?:passw(?:or[dt]|d)|passphrase)(?:[*_]{0,2} ?:[*_]{0,2}| is| was) `)(?P<literal>[^\s`]{4,200})(?=`)'
# In running text, a table or YAML, the value must not be a word.
- kind: password
  group: credential
  hints: [pass, pwd, _pw, kennwort, contraseña, 密码]
  pattern: '(?i)(?P<keep>(?:passw(?:or[dt]|d)|passphrase|pwd|_pass|_pw|kennwort|mot de passe|contraseña|密码)[*_`"'']{0,3}(?: {0,9}[:：=|][*_]{0,2} {0,9}| (?:is|was)(?: set to| now| still)?:? (?![a-z]+-\w+ )| (?:set|changed|reset) to )[*`"'']{0,2}|--(?:[a-z]{1,20}-)?pass(?:word|wd|phrase)? |\bpassword [`"])(?P<unwordly>[^\s"''`|]{5,200}[^\s"''`|.,;)*])'
- kind: secret or token
  group: credential
  hints: [secret, token, key, credential, salt, auth, _pat, cookie, session]
  pattern: '(?P<keep>(?:(?i:secret|token|credentials?|(?:api|access|secret|private|auth|app|account|admin|client|master|signing|encryption|licen[cs]e|service|session|ssh|deploy|subscription|webhook)[_ -]?key|session_?id|_auth)|(?<!CACHE)(?<!PUBLIC)(?<!SORT)(?<!PRIMARY)(?<!PARTITION)(?<!IDEMPOTENCY)(?<!OBJECT)_KEY|_SALT|_PAT|Cookie: \w{1,40})(?i:[_-](?:base|value|prod|production|staging|dev|live|old|new|v?\d))?[*_`"'']{0,3}(?: {0,9}(?:=>|:=|[:：=|])[*_]{0,2} {0,9}| (?:is|was):? | (?=[`"]|[\w+/=-]{24}))[*`"'']{0,2}|--(?:[a-z]{1,20}-){0,2}(?:secret|token|key) ["'']?)(?P<random>[^\s"''`|&,;]{7,400}[^\s"''`|&.,;:)*}\]])'
# An account that an image or a CI service makes is nobody's, and a web route is no folder.
- kind: home path
  group: home
  hints: [/home/, /users/, '\users\', -home-, -users-]
  pattern: '(?:(?<![\w.}])(?<!GET )(?<!POST )(?<!PUT )(?<![Rr]oute )(?<![Rr]oute `)(?:/mnt/\w|/\w|/var)?/(?:home|Users)/(?!(?:node|app|appuser|runner|ubuntu|ec2-user|vscode|jovyan|nonroot|circleci|jenkins|gradle|git|postgres|www|www-data|vagrant|linuxbrew|site|Shared|me|\d+|dashboard|index|feed|settings|profile|account|login|about|search|overview|page|inbox|notifications)(?![\w@-]))[\w.@-]+|\b[A-Za-z]:[\\/]+[Uu]sers[\\/]+(?:[\w.@-]+ [\w.@-]+(?=[\\/])|[\w.@-]+)|(?<=/)-(?:home|Users)-\w+)'
# Not a reserved domain, a systemd unit, a package's version or an image's scale.
- kind: email address
  group: personal
  hints: ["@"]
  pattern: '(?<![\w.%+/:-])(?!git@|no-?reply@)[\w.%+-]{1,64}@(?!\dx\.|\d{1,2}\.)(?!(?:[\w-]{1,63}\.){0,8}(?:example\.(?:com|org|net)|example|test|invalid|localhost|service|socket|timer|target|mount|slice)(?![\w-]|\.\w))(?:[A-Za-z0-9-]{1,63}\.){1,8}[A-Za-z]{2,24}(?![\w-]|\.\w|:[\w/~])'
- kind: social security number
  group: personal
  hints: ["-"]
  pattern: '(?<![\w-])\d{3}-\d\d-\d{4}(?![\w-])'
- kind: payment card number
  group: personal
  hints: []
  pattern: '(?<![\w.-])(?P<card>[3-6]\d{3}[ -]?\d{4}[ -]?\d{4}[ -]?\d{3,4})(?![\w-])'
- kind: phone number
  group: personal
  hints: ["+", ") "]
  pattern: '(?<![\w+])(?:\+[1-9]\d{0,2}[ -]?\(?\d{2,4}\)?[ -]?\d{3,4}[ -]?\d{3,4}|\(\d{3}\) \d{3}-\d{4})(?![\w-])'
