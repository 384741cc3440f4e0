# What headings and labels mean outside Citadel's files. They are laid over vocabulary.yaml, which
# explains the notation, and a project adds to these lists in the same way.

sections:
  # The parts of a document about one incident or problem.
  summary:
    [summary, "incident summary*", executive summary, overview, incident overview, abstract, tldr, tl dr,
     description, incident description, what happened, incident, issue summary, problem, "problem description*",
     problem statement, problem summary, problem overview, issue description, issue, bug, fault, situation]
  cause:
    ["*root cause*", "*root causes*", cause, causes, rca, "*5 whys*", "*five whys*", whys, "why it happened*",
     "why did it happen*", "why this happened*", "why did this happen*", "why it failed*", "why it broke*",
     primary cause, direct cause, proximate cause, underlying cause, cause analysis, diagnosis]
  trigger: [trigger, triggers, leadup, lead up, analysis, technical analysis, technical details]
  effect:
    [impact, "impact*", "*customer impact*", "*user impact*", business impact, "*symptoms*", "*symptom*", effect,
     effects, consequences, blast radius, damage, observed behavior, observed behaviour, actual behavior,
     actual behaviour, error, error message, error messages]
  cure:
    [resolution, "resolution*", "remediation*", "solution*", "*solution", fix, fixes, "fix applied*", "fixes applied*",
     "*immediate fix*", "*permanent fix*", "*long term fix*", "*short term fix*", "how we fixed*", "how it was fixed*",
     "how it was resolved*", "how we resolved*", "what fixed*", "what we did", "what we changed", "mitigation*",
     recovery, workaround, actions taken, "immediate actions*", changes made, correct approach]
  prevention:
    ["prevention*", "*prevention", "preventive*", "preventative*", "preventing*", "how to prevent*", "how to avoid*",
     "*prevent recurrence*", "*happening again*", safeguards, guardrails]
  guidance: [guidance, "*the pattern", approach, recommended approach, implementation]
  applies: [when to apply, when to use, applies when, applicability]
  reasons: ["why this works*", "why it works*", "why this matters*"]

  # Lists.
  attempts:
    ["failed approaches*", "failed attempts*", "*dead ends*", "what we tried*", what was tried, "attempted solutions*",
     "attempted fixes*", attempt, attempted solution, failed attempt, failed approach]
  failures:
    ["*contributing factors*", "*contributing causes*", contributing factor, "*go so well*", "*go as well*",
     "*not so well*", "*went less well*", "*could have been better*", "*could be better*", "*could go better*",
     "*could improve*", "*can be improved*", "*needs improvement*", "*for improvement*", "*of improvement*",
     "*to improve", "*was inefficient*", "*growth areas*", "challenges*", "*challenges", "*struggles*",
     "*difficulties*", obstacles, impediments, setbacks, weaknesses, "*was hard*", "*was difficult*", "*slowed us*",
     "*held us back*", "*auto fixed*", "*mistakes", "mistakes*", "*to avoid", "*recurring issues*",
     "*recurring problems*", "*detection gaps*", "*process gaps*", "why it wasnt caught*",
     "why wasnt it caught*", "why it was not caught*", "why we missed*", "why we didnt catch*", failed, bad, lowlights,
     stop, stop doing, lacked, mad, sad, negatives, gotcha, pitfall, mistake, challenge, anti pattern, surprise]
  successes:
    ["successes*", "*successes", "*strengths*", "*wins", "*did well*", "patterns established*", "*established patterns*",
     "best practices*", held, worked, good, highlights, keep, continue, continue doing, liked, loved, glad, positives,
     pattern, success, win, best practice]
  patterns:
    ["*lessons*", "*insights*", "*learnings*", "*takeaways*", "*we learned*", "*we learnt*", "*do differently*",
     "*discoveries*", "*observations", learned, rules, principles, reflections, lesson, learning, insight, takeaway,
     observation, rule]
  lucky: ["*got lucky*", "*were lucky*", luck, lucky]
  findings: [findings, finding]
  deviations: ["deviations*", deviation]
  decisions: ["*agreements*", agreement, commitments, team norms]
  follow_ups:
    ["*action item*", actions, action, "*action plan*", "*action points*", "*corrective actions*", "*corrective measures*",
     "*corrective and preventive*", "*corrective and preventative*", "remediation items*", "*technical debt*", "*tech debt*",
     "*carried forward*", "*carry forward*", "*preparation tasks*", "*prep tasks*", "*preparation sprint*",
     "preparation for*", "*preparation", "*critical task*", "*critical tasks*", "*critical path*", "*critical preparation*",
     "*process improvements*", improvements, tasks, "deferred*", "*known stubs*", "*going forward*", "whats next",
     start, start doing, try, longed for, experiments]
  # Only what stands in the way counts here.
  readiness: ["*next phase readiness*"]

  # Known, and not lessons. A section inside one may still be read.
  ignore:
    ["*summary*", "*metrics*", "*readiness*", "*verdict*", "*preview*", "*was built*", "*delivered*", "*trends*",
     "*cost observations*", "*evidence*", "*verification*", "*validation*", "*investigation*", "reproduction*",
     "*steps to reproduce*", "*commits*", "files*", "*user setup*", "self check*", "*authentication gates*",
     "*threat flags*", "*process evolution*", "*cumulative quality*", "*sign off*", "*closure*",
     performance, accomplishments, environment, metadata, detection, response, responders, messaging, recurrence,
     backlog check, assumptions, stories, dependencies, examples, example, testing, tests, severity, retrospective,
     current focus, eliminated]
  timeline: ["*timeline*", "*chronology*", sequence of events, event log]
  # Nothing inside one of these is read.
  skipped:
    ["*follow through*", "*previous retro*", "*previous retrospective*", "*previous action items*", "*last retro*",
     "*previous sprint*", "*previous epic*", "*prior retro*", "appendix*", conclusion, conclusions, "related*", references, see also, links,
     resources, "*participants*", attendees, "*supporting information*", glossary, "*table of contents*", contents,
     template, entry template, entry format, format, how to use, how to use this file]

fields:
  title: [action, action item, task, debt item, description of action, improvement, challenge, lesson title]
  happened:
    [mistake, my mistake, the mistake, what i did, what i did wrong, root cause, root causes, cause, context, trigger,
     situation, wrong, wrong approach]
  failure: [issue, problem, the problem, symptoms, error, error patterns, effect, why it didnt work]
  fix: [the fix, correction, correct, correct approach, right, instead, do instead, suggested fix, suggested action,
        remediation, recommendation, how to apply, action taken]
  lesson: [rule, rules, the rule, new rule, prevention rule, preventive rule, rule going forward, going forward,
           how to prevent, learning, key learning, key takeaway, guardrail]
  aside:
    [id, ref, type, category, area, ticket, tracking, link, assignee, assigned to, responsible, who, due, due date, deadline, eta,
     timeline, target, effort, estimated effort, estimated, estimate, success criteria, source, sources, tags, logged,
     found during, files modified, file, verification, committed in, commit, commits, total deviations, impact on plan,
     disposition, story, blocks]
  date: [incident date, date of incident, occurred, date solved, solved date, date resolved, resolved, resolved at, generated,
         updated, last updated, created date, shipped, when]

# Where a format means something else by a name.
formats:
  solution:
    sections:
      attempts: ["*didnt work*", "*did not work*", "*what failed*"]
      prevention: ["best practices*"]
      summary: [context, challenge]
      cure: [what worked]
  incident:
    sections:
      trigger: [findings]
  retrospective:
    sections:
      failures: [problem, "*root cause*", "*root causes*"]
  gsd:
    sections:
      successes: [patterns]
      follow_ups: [blockers, concerns, blockers concerns]

cues:
  # Words of a title or a file name.
  incident:
    - postmortem/post-mortem/postmortems/incident/incidents/outage/outages/rca/downtime/degradation/disruption
    - post mortem
    - post-incident review/report
  retrospective: [retro/retros/retrospective/retrospectives/debrief, after action, sprint review]
  lessons: [lessons/learnings/gotchas]
  manual: [guide/guidelines/runbook/playbook/handbook/policy/procedure/procedures/checklist/faq/troubleshooting,
           how to, response process/plan, postmortem/incident/retrospective process/management]
  # These turn "What went well" into its opposite.
  less: [not/less/nicht/weniger/pas/moins/no/menos/non/meno]
  # What a title says of its document, and not of its subject.
  title_word:
    - postmortem/post-mortem/incident/report/rca/troubleshooting/debug/session/resolved/solution/title/analysis/review
    - post/mortem/post-incident/blameless/best/practice/root/cause/bug/fix/for/of/on/the
  period: [sprint/epic/milestone/project]
  # One entry's heading may open so: "Gotcha: …", "Lesson 2: …".
  entry_label:
    - gotcha/pitfall/mistake/challenge/anti-pattern/surprise/deviation/attempt/pattern/success/win/lesson/learning
    - insight/takeaway/observation/finding/rule/decision/agreement/action
    - key insight/lesson/learning/takeaway
    - attempted *
    - failed solution/attempt/approach
    - best practice
    - action item
    - contributing factor
  # Kinds of problem, by the words of `problem_type` or of the folder.
  defect: [error/errors/bug/bugs/failure/failures/crash/regression, performance/database/security/integration issue/issues]
  practice: [practice/practices/pattern/patterns/convention/conventions/decision/decisions/feature/features/implementation]
  # A root cause may open with the one that was wrongly suspected.
  retraction:
    - initially/first/originally thought/suspected/assumed/believed/blamed/attributed
    - initial/first/original/earlier theory/hypothesis/suspicion/diagnosis/assumption
    - red herring
    - ruled out
  causal: [root cause, caused by, due to, because, triggered by]
  blocker: [blocker/blockers/concern/concerns/caveat, blocked by/on, must be]
  nothing_much: [direct solution, plan executed/followed, executed exactly/as, not applicable, to be determined/filled/written]
  finished: [resolved/fixed/implemented]
