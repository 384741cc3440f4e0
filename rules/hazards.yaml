# Well-known hazards. One becomes a rule candidate when a campaign's failure text names it or its
# commits removed it.
#   pattern  a JavaScript regex that Citadel's hook will run
#   severe   one occurrence in a failure is enough, because it is a security hole
#   hint     lower-case text that a failure must hold before the pattern is tried on it
#   phrases  lower-case wordings that name the hazard without quoting code
#   bad      code that must match; good: code that must not
- id: py-utcnow
  language: python
  pattern: '\bdatetime\.utcnow\b'
  message: '`datetime.utcnow()` has no time zone. Use `datetime.now(UTC)`.'
  hint: 'utcnow'
  phrases: ['utcnow']
  bad: ['stamp = datetime.utcnow()', 'Column(default=datetime.utcnow)']
  good: ['stamp = datetime.now(UTC)']
- id: py-utcfromtimestamp
  language: python
  pattern: '\.utcfromtimestamp\('
  message: '`utcfromtimestamp()` has no time zone. Use `fromtimestamp(ts, UTC)`.'
  hint: 'utcfromtimestamp'
  bad: ['datetime.utcfromtimestamp(ts)']
  good: ['datetime.fromtimestamp(ts, UTC)']
- id: py-shell-true
  language: python
  pattern: '\bshell\s*=\s*True\b'
  message: '`shell=True` lets input run commands. Pass the arguments as a list.'
  severe: true
  hint: 'shell'
  bad: ['subprocess.run(command, shell=True)']
  good: ['subprocess.run(["ls", path])', 'use_shell = True']
- id: py-os-system
  language: python
  pattern: '\bos\.(?:system|popen)\('
  message: '`os.system()` and `os.popen()` go through a shell. Use `subprocess.run()` with a list.'
  severe: true
  hint: 'os.'
  bad: ['os.system(f"rm {path}")', 'os.popen(command)']
  good: ['subprocess.run(["rm", path])', 'platform.system()']
- id: py-eval
  language: python
  pattern: '(?<![\w.])(?<!def )eval\('
  message: '`eval()` runs its input as code. Use `ast.literal_eval()` or a parser.'
  severe: true
  hint: 'eval'
  bad: ['value = eval(text)']
  good: ['value = ast.literal_eval(text)', 'model.eval()', 'def eval(self):']
- id: py-yaml-load
  language: python
  pattern: '\byaml\.load\((?![^\n]*(?:Safe|Base)Loader)'
  message: '`yaml.load()` can build any object. Use `yaml.safe_load()`.'
  severe: true
  hint: 'yaml.load'
  bad: ['config = yaml.load(file)']
  good: ['config = yaml.safe_load(file)', 'yaml.load(file, Loader=yaml.SafeLoader)']
- id: py-pickle-load
  language: python
  pattern: '\bpickle\.loads?\('
  message: 'Unpickling runs code from the data. Use JSON or another plain format.'
  severe: true
  hint: 'pickle.load'
  bad: ['job = pickle.loads(payload)']
  good: ['job = json.loads(payload)', 'pickle.dumps(job)']
- id: py-verify-false
  language: python
  pattern: '\bverify\s*=\s*False\b'
  message: '`verify=False` turns off certificate checks. Pass the CA bundle instead.'
  severe: true
  hint: 'verify'
  bad: ['requests.get(url, verify=False)']
  good: ['requests.get(url, verify=ca_bundle)']
- id: py-mktemp
  language: python
  pattern: '\btempfile\.mktemp\('
  message: '`tempfile.mktemp()` leaves a race. Use `mkstemp()` or `NamedTemporaryFile()`.'
  severe: true
  hint: 'mktemp'
  bad: ['path = tempfile.mktemp()']
  good: ['handle, path = tempfile.mkstemp()']
- id: py-bare-except
  language: python
  pattern: '\bexcept\s*:'
  message: 'A bare `except:` also catches exits and interrupts. Name the exception.'
  hint: 'except'
  phrases: ['bare except', 'bare `except']
  bad: ['except:']
  good: ['except OSError:']
- id: py-swallowed-exception
  language: python
  pattern: '\bexcept Exception\s*:\s*pass\b'
  message: '`except Exception: pass` hides every failure. Handle or log it.'
  hint: 'except exception'
  bad: ["except Exception:\n    pass"]
  good: ["except Exception:\n    log.exception(\"sync failed\")"]
- id: py-mutable-default
  language: python
  pattern: '\bdef \w+\([^()]*=\s*(?:\[\]|\{\})\s*[,)]'
  message: 'A list or dict default is shared by all calls. Default to `None`.'
  hint: 'def '
  phrases: ['mutable default']
  bad: ['def add(item, seen=[]):']
  good: ['def add(item, seen=None):']
- id: py-requests-timeout
  language: python
  pattern: '\brequests\.(?:get|post|put|delete)\((?![^()]*timeout)(?![^()]*\x2a\x2a)[^()]*\)'
  message: 'A request without `timeout=` can wait for ever. Set one.'
  hint: 'requests.'
  bad: ['requests.get(url)']
  good: ['requests.get(url, timeout=10)', 'requests.get(url, **options)']
- id: py-sql-fstring
  language: python
  pattern: '\.execute\(\s*f["'']'
  message: 'An f-string in `execute()` invites SQL injection. Use parameters.'
  severe: true
  hint: 'execute('
  bad: ['cursor.execute(f"SELECT * FROM t WHERE id = {id}")']
  good: ['cursor.execute("SELECT * FROM t WHERE id = ?", (id,))']
- id: py-breakpoint
  language: python
  pattern: '(?<![\w.])(?<!def )breakpoint\(\)|\bpdb\.set_trace\('
  message: 'A debugger call stops the program. Remove it.'
  hint: 'breakpoint'
  phrases: ['pdb.set_trace']
  bad: ['breakpoint()', 'import pdb; pdb.set_trace()']
  good: ['set_breakpoint()']
- id: py-ssl-unverified
  language: python
  pattern: '\bssl\._create_unverified_context\b'
  message: 'This context skips certificate checks. Use `ssl.create_default_context()`.'
  severe: true
  hint: '_create_unverified'
  bad: ['ssl._create_unverified_context()']
  good: ['ssl.create_default_context()']
- id: py-chmod-777
  language: python
  pattern: '\bchmod\([^()]*\b0o777\b'
  message: 'Mode 777 lets every user write the file. Grant less.'
  severe: true
  hint: '777'
  bad: ['os.chmod(path, 0o777)']
  good: ['os.chmod(path, 0o755)']
- id: js-eval
  language: javascript
  pattern: '(?<![\w.$])eval\('
  message: '`eval()` runs its input as code. Use `JSON.parse()` or a parser.'
  severe: true
  hint: 'eval'
  bad: ['const data = eval(body)']
  good: ['const data = JSON.parse(body)', 'page.$eval(selector, read)']
- id: js-new-function
  language: javascript
  pattern: '\bnew Function\('
  message: '`new Function()` runs a string as code. Pass a real function.'
  severe: true
  hint: 'new function'
  bad: ['const run = new Function(source)']
  good: ['const run = new FunctionCall(source)']
- id: js-exec-sync
  language: javascript
  pattern: '\bexecSync\('
  message: '`execSync()` goes through a shell. Use `execFileSync()` with an argument list.'
  severe: true
  hint: 'execsync'
  phrases: ['execsync']
  bad: ['execSync(`git add ${file}`)']
  good: ['execFileSync(''git'', [''add'', file])']
- id: js-inner-html
  language: javascript
  pattern: '\.innerHTML\s*\+?=(?!=|\s*(?:''''|""))'
  message: 'Assigning `innerHTML` can inject markup. Use `textContent`.'
  severe: true
  hint: 'innerhtml'
  phrases: ['innerhtml']
  bad: ['row.innerHTML = name']
  good: ['row.textContent = name', 'row.innerHTML = ''''']
- id: js-dangerous-html
  language: javascript
  pattern: '\bdangerouslySetInnerHTML\b'
  message: '`dangerouslySetInnerHTML` can inject markup. Render the text as children.'
  severe: true
  hint: 'dangerouslyset'
  bad: ['<p dangerouslySetInnerHTML={{ __html: bio }} />']
  good: ['<p>{bio}</p>']
- id: js-document-write
  language: javascript
  pattern: '\bdocument\.write\('
  message: '`document.write()` can inject markup and wipe the page. Build DOM nodes.'
  severe: true
  hint: 'document.write'
  bad: ['document.write(banner)']
  good: ['document.body.append(banner)']
- id: js-new-buffer
  language: javascript
  pattern: '\bnew Buffer\('
  message: '`new Buffer()` can expose old memory. Use `Buffer.from()` or `Buffer.alloc()`.'
  severe: true
  hint: 'new buffer'
  bad: ['new Buffer(size)']
  good: ['Buffer.alloc(size)']
- id: js-tls-unchecked
  language: javascript
  pattern: '\brejectUnauthorized\s*:\s*false\b'
  message: '`rejectUnauthorized: false` turns off certificate checks. Pass `ca` instead.'
  severe: true
  hint: 'rejectunauthorized'
  bad: ['{ rejectUnauthorized: false }']
  good: ['{ ca: bundle }']
- id: js-async-foreach
  language: javascript
  pattern: '\.forEach\(\s*async\b'
  message: '`forEach` does not wait for async callbacks. Use `for…of` or `Promise.all()`.'
  hint: 'foreach'
  phrases: ['async foreach']
  bad: ['orders.forEach(async (order) => save(order))']
  good: ['await Promise.all(orders.map(async (order) => save(order)))']
- id: js-async-executor
  language: javascript
  pattern: '\bnew Promise\(\s*async\b'
  message: 'An async executor loses its errors. Drop the wrapper and use `await`.'
  hint: 'new promise'
  bad: ['new Promise(async (resolve) => resolve(await load()))']
  good: ['new Promise((resolve) => setTimeout(resolve, 10))']
- id: js-as-any
  language: javascript
  pattern: '\bas any(?=\s*[),;.\]}]|[ \t]*(?![^\r\n]))'
  message: '`as any` switches off type checks. Narrow the type instead.'
  hint: 'as any'
  bad: ['const user = reply as any;', '(window as any).app']
  good: ['const user = reply as User;', '// as fast as any other']
- id: js-ts-ignore
  language: javascript
  pattern: '@ts-ignore\b'
  message: '`@ts-ignore` hides every later error too. Fix the type or use `@ts-expect-error`.'
  hint: 'ts-ignore'
  bad: ['call(); // @ts-ignore']
  good: ['call(); // @ts-expect-error']
- id: js-debugger
  language: javascript
  pattern: '(?<![^\n])[ \t]*debugger;?(?![^\r\n])'
  message: 'A `debugger` statement stops the page. Remove it.'
  hint: 'debugger'
  bad: ['  debugger;']
  good: ['attach(debugger);']
- id: js-string-timer
  language: javascript
  pattern: '\bset(?:Timeout|Interval)\(\s*["'']'
  message: 'A string given to a timer runs as code. Pass a function.'
  severe: true
  hint: 'settimeout'
  bad: ['setTimeout("refresh()", 500)']
  good: ['setTimeout(refresh, 500)']
- id: js-nan-compare
  language: javascript
  pattern: '[=!]==?\s*NaN\b'
  message: 'Nothing equals `NaN`. Use `Number.isNaN()`.'
  hint: 'nan'
  bad: ['if (total === NaN) {']
  good: ['if (Number.isNaN(total)) {']
- id: js-create-cipher
  language: javascript
  pattern: '\bcrypto\.create(?:Cipher|Decipher)\('
  message: '`createCipher()` derives a weak key and no IV. Use `createCipheriv()`.'
  severe: true
  hint: 'cipher'
  bad: ['crypto.createCipher(''aes192'', secret)']
  good: ['crypto.createCipheriv(''aes-256-gcm'', key, iv)']
- id: go-insecure-tls
  language: go
  pattern: '\bInsecureSkipVerify\s*[:=]\s*true\b'
  message: '`InsecureSkipVerify` turns off certificate checks. Set `RootCAs` instead.'
  severe: true
  hint: 'insecureskipverify'
  bad: ['&tls.Config{InsecureSkipVerify: true}']
  good: ['&tls.Config{RootCAs: pool}']
- id: go-is-not-exist
  language: go
  pattern: '\bos\.Is(?:NotExist|Exist|Permission)\('
  message: '`os.IsNotExist()` and its kin miss wrapped errors. Use `errors.Is()`.'
  hint: 'os.is'
  bad: ['if os.IsNotExist(err) {']
  good: ['if errors.Is(err, fs.ErrNotExist) {']
- id: go-ioutil
  language: go
  pattern: '\bioutil\.[A-Z]'
  message: '`io/ioutil` is deprecated. Use the same function in `io` or `os`.'
  hint: 'ioutil'
  phrases: ['ioutil']
  bad: ['data, err := ioutil.ReadFile(path)']
  good: ['data, err := os.ReadFile(path)']
- id: go-sql-sprintf
  language: go
  pattern: '\.(?:Query|QueryRow|Exec)\(\s*fmt\.Sprintf\('
  message: '`fmt.Sprintf` in a query invites SQL injection. Use parameters.'
  severe: true
  hint: 'sprintf'
  bad: ['db.Query(fmt.Sprintf("SELECT * FROM t WHERE id = %s", id))']
  good: ['db.Query("SELECT * FROM t WHERE id = $1", id)']
- id: go-shell-command
  language: go
  pattern: '\bexec\.Command\(\s*"(?:/bin/)?(?:ba)?sh",\s*"-c"'
  message: '`sh -c` lets input run commands. Pass the program and its arguments.'
  severe: true
  hint: 'exec.command'
  bad: ['exec.Command("sh", "-c", line)']
  good: ['exec.Command("git", "status")']
- id: go-default-client
  language: go
  pattern: '\bhttp\.(?:Get|Post|Head)\('
  message: 'The default HTTP client has no timeout. Use an `http.Client` with one.'
  hint: 'http.'
  bad: ['reply, err := http.Get(url)']
  good: ['reply, err := client.Get(url)']
- id: go-ssh-host-key
  language: go
  pattern: '\bssh\.InsecureIgnoreHostKey\('
  message: 'Ignoring the host key allows interception. Check it against known hosts.'
  severe: true
  hint: 'insecureignorehostkey'
  bad: ['HostKeyCallback: ssh.InsecureIgnoreHostKey(),']
  good: ['HostKeyCallback: ssh.FixedHostKey(key),']
- id: rs-uninitialized
  language: rust
  pattern: '\bmem::uninitialized\b'
  message: '`mem::uninitialized()` is undefined behaviour. Use `MaybeUninit`.'
  severe: true
  hint: 'uninitialized'
  bad: ['let slot: T = unsafe { mem::uninitialized() };']
  good: ['let slot = MaybeUninit::<T>::uninit();']
- id: rs-static-mut
  language: rust
  pattern: '(?<!'')\bstatic mut\b'
  message: '`static mut` invites data races. Use an atomic, a `Mutex` or `OnceLock`.'
  hint: 'static mut'
  bad: ['static mut COUNT: u32 = 0;']
  good: ['static COUNT: AtomicU32 = AtomicU32::new(0);', 'fn leak() -> &''static mut str']
- id: rs-dbg
  language: rust
  pattern: '\bdbg!\('
  message: '`dbg!` prints in release builds too. Remove it or log instead.'
  hint: 'dbg!'
  bad: ['dbg!(&request);']
  good: ['debug!("{request:?}");']
- id: rs-partial-cmp-unwrap
  language: rust
  pattern: '\.partial_cmp\([^()]*\)\.unwrap\(\)'
  message: '`partial_cmp().unwrap()` panics on NaN. Use `total_cmp()`.'
  hint: 'partial_cmp'
  bad: ['scores.sort_by(|a, b| a.partial_cmp(b).unwrap());']
  good: ['scores.sort_by(|a, b| a.total_cmp(b));']
- id: rs-invalid-certs
  language: rust
  pattern: '\bdanger_accept_invalid_certs\(\s*true\b'
  message: 'This turns off certificate checks. Add the root certificate instead.'
  severe: true
  hint: 'danger_accept'
  bad: ['builder.danger_accept_invalid_certs(true)']
  good: ['builder.add_root_certificate(root)']
- id: css-transition-all
  language: css
  pattern: '\btransition\s*:\s*all\b'
  message: '`transition: all` animates layout too. Name the properties.'
  hint: 'transition'
  bad: ['a { transition: all 0.2s; }']
  good: ['a { transition: opacity 0.2s; }']
- id: css-outline-none
  language: css
  pattern: ':focus\s*\{\s*outline\s*:\s*(?:none|0)[;\s]*\}'
  message: 'Removing the focus outline strands keyboard users. Style `:focus-visible`.'
  hint: 'outline'
  phrases: ['outline: none']
  bad: ['button:focus { outline: none; }']
  good: ['button:focus-visible { outline: 2px solid; }']
- id: css-important
  language: css
  pattern: '!important\b'
  message: '`!important` beats every later rule. Raise the specificity instead.'
  hint: '!important'
  bad: ['.total { color: red !important; }']
  good: ['.invoice .total { color: red; }']
- id: css-huge-z-index
  language: css
  pattern: '\bz-index\s*:\s*\d{4}'
  message: 'A huge `z-index` starts an arms race. Use the stacking scale.'
  hint: 'z-index'
  bad: ['.menu { z-index: 99999; }']
  good: ['.menu { z-index: 30; }']
