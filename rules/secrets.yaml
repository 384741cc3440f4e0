# Shapes that are redacted from quotes (credential, home) or refused by the store (credential,
# personal). Patterns are Python regexes. A group named `keep` is context that stays visible.
# Every match holds one of the lower-case `hints`; a shape without hints is always tried.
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
- kind: bearer token
  group: credential
  hints: ["bearer ", "basic "]
  pattern: '(?P<keep>\b(?:[Bb]earer|Authorization: Basic) )(?=[\w.~+/=-]{0,200}[\d=])[\w.~+/=-]{16,}'
- kind: password in a URL
  group: credential
  hints: ["://"]
  pattern: '(?P<keep>://[^\s:/@]{0,100}:)(?![$<{\[*])[^\s/@]{1,200}(?=@)'
- kind: password
  group: credential
  hints: [passw, pwd]
  pattern: '(?i)(?P<keep>(?:password|passwd|pwd)["'']?(?: ?= ?["'']|: ?["'']|=(?![a-z_.]+[(\[,)])|(?:: ?| = | is )(?=[^\s`]{0,60}\d)))(?![$<{\[*(])[^\s"''`]{6,200}'
- kind: password
  group: credential
  hints: [_pass=, _pw=, "password was `", "password is `", mysql, curl]
  pattern: '(?P<keep>_(?:PASS|PW)=["'']?|\b[Pp]assword (?:is|was) `|\bmysql\w* [^\n`|]{0,100}? -p|\bcurl [^\n`|]{0,200}?(?:-u|--user) ["'']?[\w.@-]{1,60}:)(?![$<{\[*(])[^\s"''`]{4,200}'
- kind: secret or token
  group: credential
  hints: [secret, token, key]
  pattern: '(?i)(?P<keep>(?:secret|token|(?:api|access|secret|private|auth)[_ -]?key)["'']?(?: ?[=:] ?| (?=\w{24}))["'']?)(?=[\w+/=-]{0,200}\d)[\w+/=-]{12,}(?![\w(])'
- kind: home path
  group: home
  hints: [/home/, /users/, '\users\', /root/, -home-, -users-]
  pattern: '(?:(?<![\w.}])(?:/mnt/\w|/\w|/var)?/(?:home|Users)/[\w.@-]+|(?<![\w.}>/])/root(?=/)|\b[A-Za-z]:[\\/]+[Uu]sers[\\/]+(?:[\w.@-]+ [\w.@-]+(?=[\\/])|[\w.@-]+)|(?<=/)-(?:home|Users)-\w+)'
- kind: email address
  group: personal
  hints: ["@"]
  pattern: '(?<![\w.%+/:-])(?!git@|no-?reply@)[\w.%+-]{1,64}@(?!\dx\.)(?:[A-Za-z0-9-]{1,63}\.){1,8}[A-Za-z]{2,24}(?![\w-]|\.\w|:[\w/~])'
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
