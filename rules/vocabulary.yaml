# What headings, labels and wordings mean. A project adds to any list in .planning/learn.yaml.
# write-ups.yaml has the wordings of other formats than Citadel's, and languages.yaml translations.

# Headings, and lead-ins such as "Bugs fixed:". Case, emoji, numbering and bracketed asides do not
# count. A * at either end stands for any words. A full name beats a *, and a longer name a shorter.
sections:
  decisions:
    [decision, decision record, "*decision log*", "*decisions*", "deviations*",
     "*design choices*", "*key choices*", trade offs, tradeoffs, adrs]
  rejected: ["rejected*", "*alternatives rejected", "*rejected alternatives", ruled out]
  deferred: [deferred, "deferred*", "*deferred to*", "*deferred items*", "*items deferred", "*deferred work*", "*defer", "postponed*", parked, descoped, "*parking lot*"]
  failures:
    ["*what broke*", "*went wrong*", "*gone better*", "*didnt work*", "*did not work*", "*what failed*",
     "*didnt go well*", "*did not go well*", "*could be improved*", "*went badly*", "*went poorly*",
     "failed patterns*", "failed approaches*", "failed attempts*", "anti patterns*", "antipatterns*",
     "*anti patterns", "*antipatterns",
     failures, "failures encountered*", incidents, "*friction*", bugs, "*bugs fixed*", "*bugs found*",
     "*bug fixes*", "*bugs discovered*", "*bugs caught*", bugfixes, issues, "*issues found*",
     "*issues fixed*", "*issues encountered*", "*issues hit*", "*issues discovered*", problems,
     "*problems found*", "*quirks*", "*problems encountered*", "*defects found*", "*pain points*", "*gotchas*",
     "*pitfalls*", mistakes, "*dead ends*", regressions, "*surprises*", "*edge cases found*", "*edge cases hit*", "*edge cases encountered*",
     "*edge cases discovered*", "*edge cases caught*", challenges, "near misses*"]
  successes:
    ["*what worked*", "*went well*", "*went right*", "successful patterns*", wins, successes,
     "*worked well*", keep doing]
  patterns:
    [patterns, "patterns observed*", "patterns discovered*", recurring patterns, key patterns,
     reusable patterns, lessons, "*lessons learned*", "*lessons learnt*", key lessons, "*learnings",
     "*takeaways", observations, insights, retrospective]
  follow_ups:
    ["*recommendations*", "*open threads*", "*remaining work*", "*follow ups*", "follow up*",
     "*followups*", "*next steps*", "*next actions*", "*action items*", "*future work*", todo, todos,
     to do, "*open items*", "*open questions*", "*open issues*", "*known issues*", "*known gaps*",
     "*known limitations*", "*future enhancements*", "*future improvements*", "*loose ends*",
     "outstanding*", "remaining*", "*still to do*", "*verification required*", "*not yet done*",
     "*left undone*", "*carry over*", "*carryover*"]
  review: ["*review queue*", review items, needs review]
  rules: [rules, "*quality rules*", "*quality rule*", "*rule candidates*", "*proposed rules*", "*harness rules*"]
  breakers: ["*circuit breakers*", "*circuit breaker*", stop conditions]
  safety: ["*safety systems*"]
  numbers: [numbers, metrics, by the numbers]
  ledger: ["*ledger*", "*repair tasks*", changelog, shipped, "*progress*", "*session log*", "*work log*",
           "*session history*", "*loop history*", "session*", journal, timeline, "*evidence gates*"]
  notes: ["*active context*", "*continuation state*", notes, handoff, "*session notes*", "*session summary*",
          results, outcome, "*verification results*", verification]
  completion: ["completion", "completion record", "completion summary", completion notes]
  status: [status, campaign status]
  direction: [direction, objective, goal, goals]
  scope: ["*claimed scope*", scope, files in scope]
  phases: [phases, plan, phase plan, phase status, phase overview, phase summary, milestones]
  conditions: ["*end conditions*", "*exit evidence*", "*exit criteria*", "*acceptance criteria*"]
  # Plans and background: known, and not a record of what happened.
  ignore:
    [summary, "background*", context, "baseline*", "*scope analysis*", reversibility, "quality gates*",
     quality bar, "*success contract*", "success criteria*", "phase details", "*rollout strategy*",
     "research*", references, "files modified", "files changed", "files created", risks, non goals,
     out of scope, constraints, "current state*", problem, problem statement, motivation]

# Labels before a colon, column headings and front matter keys.
fields:
  title: [name, title, what, feature, issue, problem, bug, friction point, incident, pattern, anti-pattern, item, finding]
  happened: [what happened, what was done, what was tried, what was attempted, what was observed,
             what almost happened, what broke, what went wrong, what it caught, description, details]
  failure: [failure mode, why it is bad, consequence, failure, root cause, cause, why it failed, symptom, impact]
  cost: [cost, time lost]
  caught: [caught by, detected by, how it was caught, found by, evidence]
  fix: [fix, fix applied, fixed, fixed by, resolution, solution, workaround, mitigation, remedy]
  lesson: [lesson, lessons, lesson learned, how to avoid, avoidance, prevention, next time, takeaway]
  infrastructure: [infrastructure, infrastructure created, infrastructure added]
  decision: [decision, decided, choice, chosen, what was decided]
  reason: [reason, reasons, rationale, why, why deferred, why not, because, justification, reasoning, why it works, why it worked,
           grund, begründung]
  outcome: [outcome, result]
  applies: [applies when, applicability, when to apply, use when, when to use]
  aside: [severity, priority, owner, trade-off, tradeoff, alternatives, alternatives considered,
          impact prevented, files changed]
  confidence: [confidence]
  times: [times, count]
  notes: [notes, note, comment, comments]
  regex: [regex, regexp, pattern regex, rule regex]
  files: [file pattern, filepattern, files, glob, applies to, file glob]
  message: [message, trigger message]
  bad: [bad, bad example, fires on]
  good: [good, good example]
  status: [status, state]
  started: [started, started at, start, start date, created, created at]
  completed: [completed, completed at, completed on, finished, finished at, ended, end date, closed,
              completion date]
  date: [date, extracted]
  campaign: [campaign, campaign file, campaign slug]
  direction: [direction, objective, goal]
  scope: [scope, claimed scope]
  after: [depends on, follows, builds on, predecessor, previous campaign]

# Wordings, matched word by word outside code spans. a/b is either word, * is any word and # is a
# number above zero.
cues:
  # Something went wrong.
  failure:
    - failed/broke/crashed/crashes/hung/hangs/deadlocked/segfaulted/panicked/froze/stalled/regressed
    - reverted/corrupted/corrupts/leaked/overwrote/clobbered/swallowed/misfired/flaked/overshot/tripped
    - bug/bugs/crash/outage/deadlock/hotfix/typo/mistake/oversight/misconfiguration
    - broken/flaky/incorrect/incorrectly/mistakenly/accidentally/wrongly/buggy/misdiagnosed/misclassified
    - timed/times out
    - a/caused/introduced regression
    - caused/introduced * regression/regressions
    - regression in/was/caused
    - anti-pattern repeated/recurred
    - rolled/backed back/out
    - ran/went/was/were out of
    - could not
    - did not work/match/recognize/recognise/fire/start/compile/build/pass/apply/handle/account/exist/catch/detect/support
    - was/were/is/are missing/wrong/invalid/denied/stale/lost/unreachable
    - was/were rejected/blocked/refused by/before
    - went missing/wrong/unnoticed/undetected/stale
    - blocked by
    - initially/is/remains/was blocked
    - silently dropped/ignored/skipped/lost/discarded/returned/fell/truncated/stripped/passed/broken
    - failing with/on/because/since
    - fails with/on/because/without
    - false negative/positive
    - race condition
    - rework cycle/cycles
    - data loss
    - memory leak
    - permission error
    - root cause
    - revealed/exposed/uncovered a/an/that/the
    - had to redo/rewrite/revert/rerun/re-run/restart/rebuild/rework
    - reworked/redone
    - too slow
    - fehlgeschlagen/abgestürzt/kaputt/fehlerhaft
  # A design decision names these as things that exist, without having run into one.
  fault: [bug/bugs/crash/outage/deadlock/mistake, data loss, memory leak, race condition, false negative/positive]
  obligation: [must/always/never/should]
  # In a list of observations, these mark the ones that are complaints.
  friction:
    - friction/painful/fragile/brittle/tedious/confusing/bottleneck/unreliable/error-prone/footgun
    - wasted/wastes/hurt/hurts/bit/bites/misleading/overrun/underestimated/forgot/forgotten
    - recurring constraint/problem/issue/failure/cost/mistake/theme/gap/pain
    - pain point
    - keep/keeps/kept breaking/failing/biting/causing/drifting/forgetting/getting
    - required/requires manual/extra/repeated/repeatedly
    - always required/requires/needs/needed
    - is/are a/an problem/trap/risk/hazard/liability
    - does/do not work/scale
    - too late/large/big/long/many/broad/narrow/much
    - fails/breaks/drifts/rot/rots/hides/masks
  praise:
    - pay/pays/paid off
    - worked/works/saved/saves/helped/helps/prevented/prevents/caught/catches/beats
    - reliable/effective/valuable/cheap/faster/simpler/better/ok/fine
    - the right
  worked: [worked well/perfectly/reliably, paid/pays off, proved/proven effective/reliable/valuable/useful]
  warning: [never/avoid/beware, do not]
  turn: [but/however/yet/unfortunately]
  # How it was put right.
  repair:
    - fixed/repaired/resolved/corrected/patched/rewritten/rewrote/replaced/switched/added/removed/restored
    - recreated/restarted/reverted/moved/changed/updated/migrated/narrowed/targeted/pinned/recovered/renamed
    - workaround/now
  advice: [use/prefer/always/never/avoid/run/add/keep/check/consider/should/must/lesson, do not, next time]
  # A remark that stands where a fix should, and says only that there is none.
  no_advice:
    - deferred/accepted/postponed/tracked/filed/pending/unresolved/unknown/tbd/wontfix
    - not fixed/resolved/needed/yet
    - no fix/action/change/changes/workaround
    - will not fix
  # Phrases that hold a cue word and report nothing.
  idiom:
    - failed/fails closed/open/safely/fast/gracefully
    - regression test/tests/suite/suites/guard/guards/check/checks/testing/gate/baseline/coverage/risk/run
    - crash recovery/triage/report/reports/reporting/analysis/dump/dumps/log/logs/safety
    - bug report/reports/tracker/bounty/bash/fix/fixes
    - "passed , failed"
    - "now #"
    - triggered/fired/activated when/if/whenever
    - tripped if/whenever
    - broken down/out/into/up
    - outage test/tests
    - deferred loading/import/imports/execution/evaluation/rendering
    - data loss prevention
  negation: ["no/not/never/zero/0/without/none/nothing/neither/nor/kein/keine/nicht/ohne"]
  hypothetical:
    - if/unless/would/might/may/can/cannot/should/must/will/otherwise/whether/when/whenever/potential
    - avoid/avoids/avoiding/prevent/prevents/preventing/risk/risks/guards/detects/handles/rejects/covers
    - could be/have/cause/break/crash/hang/lead/leave/mask/hide
    - in case
    - so that
    - rather than
    - instead of
  # A log entry that only reports progress.
  journal:
    - direction check/alignment
    - aligned/alignment check/checks/confirmed
    - is/are/remain/remains/still aligned
    - passed/passes/pass/green/verified/live-verified/successful/accept/accepted
    - campaign created/started/completed/complete/closed/archived/resumed
    - phase * complete/completed/started/done/shipped
    - checkpoint recorded/created
    - spot-check/typecheck clean
  # What such an entry is about. Without one of these, "pass" or "verified" is part of a choice.
  routine:
    - phase/phases/direction/campaign/checkpoint/test/tests/suite/validator/validation/verification/ci
    - check/checks/gate/gates/regression/review/re-review/typecheck/spot-check/run/runs/matrix
  choice:
    - chose/chosen/choose/decided/decision/picked/selected/adopted/adopt/prefer/preferred/opted/accepted
    - use/uses/used/using/keep/keeps/kept/stay/stays/skip/skipped/drop/dropped/defer/deferred/rejected
    - replace/replaced/switch/switched/add/added/move/moved/split/merge/merged/remove/removed/treat/store
    - instead/rather/over/only/must/never/narrowed/separated/defined/require/requires/reason
  # Words that mark the rest of a sentence as a reason.
  reason:
    - avoids/prevents/keeps/ensures/allows/lets/saves/reduces/enables/makes/means/matches/covers/needs
    - because/since/so/otherwise/would/cannot/already/too/it/they/weil
    - high/low risk/complexity/value/cost
    - not worth
    - simpler/faster/cheaper/safer/easier/cleaner/smaller/better/enough/sufficient/required
  undone:
    - deferred/postponed/unverified/untested/unproven/todo/tbd/⏳
    - not yet run/tested/verified/validated/done/implemented/executed
    - not run/tested/verified/validated/executed
    - remain/remains/left/still open/outstanding/pending/undone
    - still needs/need/requires/required/require
    - needs/need/awaiting/awaits/pending manual/human/live/real/verification/review/testing
    - future enhancement/enhancements/work/improvement/campaign/follow-up
    - consider adding/making/moving/using/tightening
    - follow-up/action needed/required/recommended
  next: ["next/todo/follow-up/remaining/next_action/next_actions/next_step/next_steps :", "next action/actions/step/steps :"]
  # An item that is only this, or that opens with the next, says that there is nothing to list.
  nothing: [none/empty/nothing/tbd/todo/keine]
  nothing_much:
    - none yet/needed/required/recorded/added/so/this/for/identified/found
    - no anti-patterns/antipatterns/patterns/items/entries/issues/decisions/failures/incidents/bugs/problems/follow-ups/recommendations
    - no major/significant/notable/open anti-patterns/items/issues/failures/incidents/bugs/problems
    - nothing broke/failed/yet/significant/major/notable/went/to
  idle: [never/not triggered/fired/tripped/needed, unrelated]
  setback: [rework/reverts/rollbacks/trips/blocks]
  block: [blocks]
  breaker: [circuit breaker/breakers, circuit-breaker]
  # Lines of a working note that hold no story.
  aside: ["blocking/blockers/files/verified/worktree/branch :", files modified/created/changed]
  pronoun: [none/it/its/this/that/these/those/they/their/both/all/which/then/also]
  contrast: [not/no/vs/instead/rather/see/per/e.g/i.e/was/phase/commit]
  taken_back: [later/since/subsequently/then reverted/reversed/undone, "( reverted"]
  low: [low]
  tripped: [tripped/triggered/fired/activated/ausgelöst, was/were hit]
  repeated:
    - twice/again/recurring/recurred/repeatedly/repeated/recurrence/everywhere
    - second/third/fourth/2nd/3rd time/campaign/occurrence
    - "two/three/four/five/six/seven/eight/nine/ten/several/multiple/many/both/# sites/places/files/times/modules/handlers/callers/calls/services/endpoints/components/jobs/occurrences"
    - "two/three/four/five/six/seven/eight/nine/ten/several/multiple/many/both/# * sites/places/files/modules/handlers/callers/calls"
  severe:
    - outage/security/injection/vulnerability/vulnerable/xss/rce/exploit/exploitable/reverted/revert/tripped
    - corrupted/corruption/leaked/leak/downtime/production/crashed/wiped/destroyed/overwrote/severe/critical
    - data loss
    - lost data/records/rows/orders/writes/work/files
    - were/was lost
    - rolled back
  finished: [completed/complete/done/finished/shipped/closed/merged/pass/passed/archived/abgeschlossen,
             already existed/done/implemented/present]
  unfinished: [pending/active/in-progress/in_progress/todo/planned/blocked/partial/open/ready/started/paused,
               in progress, not started]
  failed: [failed/fail/aborted/abandoned]
  postponed: [deferred/skipped/postponed/parked/dropped/descoped/cancelled/canceled]
  setting_aside: [deferred/defer/postponed/postpone/rejected/reject/dropped/withdrawn]
  deferral: [deferred/defer/postponed/postpone/deferring]
  reverted: [reverted, rolled/backed back/out]
  rework: [rework/reworked/redone/retried/redo, second/third/2nd/3rd attempt/try, "after # attempts/retries/tries"]
  no_campaign: [none/no/ad-hoc/adhoc, ad hoc]
  # A hash after one of these is where the campaign began, not its work.
  starting_point: [baseline/head/base/checkpoint/prior/previous/upstream, starts/begins/branched/started from]
  # For `learn capture`: sentences of a task's summary that will still be true next time.
  preference: [prefers/dislikes/insists, user/team/owner/reviewer/maintainer wants/likes/prefer/preferred/expects]
  dead_end: [tried/attempted, does/did/do not work, dead end, gotcha/pitfall/reverted]
  chosen: [chose/decided/picked/opted/selected/standardised/standardized, went/settled with/on, "decision :"]
  convention:
    - always/never/must/convention/requires
    - all/every/each * use/uses/go/goes/live/lives/need/needs/return/returns
    - all/every/each * * use/uses/go/goes/live/lives/need/needs/return/returns
    - only works/runs
    - turns/turned out
    - has/have/needs/need to be/run/go
  explanation: [because/since/otherwise/so/but/or/over/instead, due to]
  chatter:
    - let me/us
    - i will/hope/think/guess/can/am
    - i'll/i'm/thanks/thank/sorry/please/maybe/perhaps/probably/today/happy/glad
    - feel free
    - for now
    - good/best practice/practices/idea
  # How the task went, which is over when the task is.
  progress:
    - test/tests/suite/build/checks/lint pass/passes/passed/passing/green/succeeds
    - "# test/tests"
    - now pass/passes/passing/green/works/builds
    - could/did not verify/run/test/check/confirm/finish/access
    - unable to
    - picked up
    - so far
    - this/the task/session/turn
    - denied permission/access
    - permission/access was/is denied
