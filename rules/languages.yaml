# The common headings and labels in other languages, with the keys of vocabulary.yaml and
# write-ups.yaml. Accents do not count. A file may mix languages.

german:
  sections:
    summary: [zusammenfassung, kurzfassung, überblick, übersicht, beschreibung, problembeschreibung, "was ist passiert*", vorfall]
    cause: ["*ursache*", "*ursachen*", "*grundursache*", "*hauptursache*", "*ursachenanalyse*", "*fehlerursache*"]
    trigger: [auslöser, analyse]
    effect: ["*auswirkung*", "*auswirkungen*", "*symptome*", folgen, fehlerbild]
    cure: ["lösung*", "behebung*", fehlerbehebung, sofortmaßnahmen, wiederherstellung, abhilfe]
    prevention: ["prävention*", "vorbeugung*", "vermeidung*", "vorbeugende maßnahmen*"]
    failures:
      ["*lief schlecht*", "*schlecht lief*", "*schlecht gelaufen*", "*lief nicht*", "*nicht gut*", "*nicht so gut*", "*schiefgelaufen*",
       "*schief*", "*nicht funktioniert*", "*herausforderungen*", probleme, schwierigkeiten, fehler, "*beitragende faktoren*",
       "*verbesserungspotenzial*", "*verbessern"]
    successes: ["*lief gut*", "*gut lief*", "*gut gelaufen*", "*gut funktioniert*", "*hat funktioniert*", "erfolge*", stärken]
    patterns: ["*erkenntnisse*", "*lehren*", "*gelernt*", "*lektionen*", beobachtungen, muster]
    lucky: ["*glück*"]
    decisions: ["*entscheidungen*", "*vereinbarungen*", "*teamvereinbarungen*", beschlüsse]
    follow_ups: ["*maßnahmen*", folgemaßnahmen, aktionspunkte, aufgaben, "*nächste schritte*", "*offene punkte*", "*offene fragen*", "*technische schulden*", empfehlungen]
    ignore: [hintergrund, kontext, kennzahlen, metriken, umgebung, erkennung, verifizierung, fazit]
    timeline: ["*zeitlicher ablauf*", "*zeitleiste*", "*zeitablauf*", "*chronologie*", ablauf, verlauf]
    skipped: ["anhang*", teilnehmer, teilnehmende, referenzen]
  fields:
    title: [maßnahme, aufgabe, aktion]
    happened: [ursache, fehler, kontext, beschreibung]
    failure: [auswirkung, auswirkungen, folge]
    fix: [lösung, behebung]
    lesson: [lehre, lektion, erkenntnis, regel]
    decision: [entscheidung]
    aside: [verantwortlich, zuständig, frist, termin, priorität]
    date: [datum]
  cues:
    incident: [vorfall/störung/ausfall/störungsbericht/vorfallbericht]
    retrospective: [retrospektive/rückblick]
    title_word: [vorfall/störungsbericht/vorfallbericht/vom]
    nothing: [nichts/entfällt]
    finished: [erledigt/behoben]

french:
  sections:
    summary: ["résumé*", synthèse, "que sest il passé*", "ce qui sest passé*", problème, description du problème]
    cause: ["*cause racine*", "*causes racines*", "*cause première*", "*cause profonde*", "*causes profondes*", "*analyse des causes*", origine]
    trigger: [déclencheur]
    effect: [impacts, "*symptômes*", symptôme, conséquences]
    cure: [correctif, correctifs, correction, remédiation, contournement]
    prevention: ["*mesures préventives*"]
    failures:
      ["*mal fonctionné*", "*mal passé*", "*mal marché*", "*moins bien*", "*pas fonctionné*", "*pas bien fonctionné*", "*pas marché*",
       "*pas bien passé*", "*défis*", "*difficultés*", "problèmes*", erreurs, "*à améliorer*", "*axes damélioration*",
       "*points damélioration*", "*points de friction*", "*facteurs contributifs*", "*facteurs aggravants*", points faibles, points négatifs, défi]
    successes: ["*bien fonctionné*", "*bien passé*", "*bien marché*", "*a fonctionné*", "succès*", "*réussites*", "*points forts*", "*points positifs*"]
    patterns: ["*leçons*", "*enseignements*", "*apprentissages*", "*avons appris*", "*découvertes*", leçon]
    lucky: ["*eu de la chance*"]
    decisions: ["*accords*", engagements]
    follow_ups:
      ["actions*", "*plan daction*", "*plan dactions*", "*points daction*", "*éléments daction*", "*prochaines étapes*",
       "*dette technique*", "*questions ouvertes*", "*tâches de préparation*", "*chemin critique*", recommandations, à faire]
    ignore: [contexte, "*métriques*", environnement, "aperçu*", "vue densemble*", bilan]
    timeline: ["*chronologie*", "déroulé*", "déroulement*"]
    skipped: ["annexe*", "annexes*", "*rétro précédente*", "*rétrospective précédente*", "suivi des actions*"]
  fields:
    title: [tâche]
    happened: [cause racine, erreur, contexte]
    failure: [problème, symptôme, conséquence]
    fix: [correctif]
    lesson: [leçon, leçon apprise, enseignement, apprentissage, règle]
    reason: [raison, pourquoi]
    aside: [responsable, propriétaire, échéance, délai, priorité, effort estimé, critère de succès, critères de succès]
    status: [statut, état]
  cues:
    incident: [panne]
    retrospective: [rétrospective/rétro]
    title_word: [rapport/d'incident/du]
    entry_label: [défi/leçon/succès]
    nothing: [aucun/aucune/rien/néant/ras]
    finished: [fait/terminé/terminée/résolu]

spanish:
  sections:
    summary: ["resumen*", descripción, "qué pasó*", "qué ocurrió*", "qué sucedió*", problema, descripción del problema]
    cause: ["*causa raíz*", "*causas raíz*", causa, causas, "*causa principal*", "*análisis de causas*"]
    trigger: [detonante, desencadenante, análisis]
    effect: ["impacto*", "*síntomas*", síntoma, consecuencias]
    cure: ["solución*", "resolución*", "mitigación*", remediación, corrección, recuperación]
    prevention: ["prevención*", "*medidas preventivas*", "*acciones preventivas*"]
    failures:
      ["*salió mal*", "*fue mal*", "*no funcionó*", "*no salió bien*", "*no salió tan bien*", "*no fue bien*", "*qué falló*", "*desafíos*", "*retos*",
       "problemas*", dificultades, errores, "*mejorar", "*áreas de mejora*", "*factores contribuyentes*"]
    successes: ["*salió bien*", "*fue bien*", "*funcionó bien*", "*qué funcionó*", "*hicimos bien*", "éxitos*", logros, aciertos, fortalezas]
    patterns: ["*lecciones*", "*aprendizajes*", "*aprendimos*", observaciones, patrones]
    lucky: ["*tuvimos suerte*"]
    decisions: ["*decisiones*", "*acuerdos*"]
    follow_ups: ["acciones*", "*de acción*", "*próximos pasos*", "*siguientes pasos*", "*pendientes*", "*deuda técnica*", "*preguntas abiertas*", recomendaciones]
    ignore: [contexto, antecedentes, "*métricas*", entorno, detección, verificación]
    timeline: ["*cronología*", "*línea de tiempo*", "*línea temporal*"]
    skipped: ["anexo*", "apéndice*", participantes, referencias]
  fields:
    title: [acción, tarea]
    happened: [causa, causa raíz, contexto, descripción]
    failure: [problema, impacto, síntoma]
    fix: [solución, corrección]
    lesson: [lección, aprendizaje, regla]
    reason: [motivo, razón, justificación]
    aside: [plazo, fecha límite, prioridad]
    status: [estado]
    date: [fecha]
  cues:
    incident: [incidente/incidencia/caída]
    retrospective: [retrospectiva]
    title_word: [informe/incidente/de/del]
    nothing: [ninguno/ninguna/nada]
    finished: [hecho/completado/completada/resuelto]

italian:
  sections:
    summary: ["riepilogo*", sommario, sintesi, riassunto, descrizione, "cosa è successo*"]
    cause: ["*causa principale*", "*causa radice*", "*cause principali*", "*analisi delle cause*", "*causa scatenante*"]
    trigger: [analisi]
    effect: ["impatto*", "*sintomi*", sintomo, conseguenze]
    cure: ["soluzione*", "risoluzione*", mitigazione, correzione, rimedio, ripristino]
    prevention: ["prevenzione*", "*misure preventive*", "*azioni preventive*"]
    failures:
      ["*andato male*", "*andato storto*", "*non ha funzionato*", "*non è andato bene*", "*sfide*", "problemi*", difficoltà, "*criticità*",
       errori, "*migliorare", "*aree di miglioramento*", "*fattori contribuenti*"]
    successes: ["*andato bene*", "*ha funzionato*", "successi*", "*punti di forza*"]
    patterns: ["*lezioni*", "*imparato*", "*insegnamenti*", "*apprendimenti*", osservazioni]
    lucky: ["*fortunati*", "*avuto fortuna*"]
    decisions: ["*decisioni*", "*accordi*"]
    follow_ups: ["azioni*", "*piano dazione*", "*prossimi passi*", "*debito tecnico*", "*domande aperte*", "*punti aperti*", raccomandazioni, da fare]
    ignore: [contesto, "*metriche*", ambiente, rilevamento, verifica]
    timeline: ["*cronologia*", "*sequenza temporale*", "*linea temporale*"]
    skipped: ["allegati*", "appendice*", partecipanti, riferimenti]
  fields:
    title: [azione, attività]
    happened: [errore, contesto, descrizione]
    failure: [impatto, sintomo]
    fix: [soluzione, correzione]
    lesson: [lezione, regola]
    reason: [motivazione, perché]
    decision: [decisione]
    aside: [responsabile, scadenza, priorità]
    status: [stato]
    date: [data]
  cues:
    incident: [disservizio/guasto]
    retrospective: [retrospettiva]
    title_word: [rapporto/di]
    nothing: [nessuno/nessuna/niente/nulla]
    finished: [fatto/completato/risolto]

chinese:
  sections:
    summary: ["*概述*", "*摘要*", 概要, 简介, "*问题描述*", "*故障描述*", "*事故描述*", 问题]
    cause: ["*根因*", "*根本原因*", "*原因分析*", "*直接原因*", 原因, 故障原因, 事故原因, 问题原因]
    trigger: [触发条件, 触发因素, 分析]
    effect: ["*影响*", "*影響*", "*症状*", "*症狀*", "*现象*", "*現象*"]
    cure: ["修复*", "修復*", "解决*", "解決*", "*解决方案*", "*修复方案*", 处理措施, 处置, 恢复, 缓解措施]
    prevention: ["*预防*", "*預防*", "*防止再*", "*如何避免*"]
    failures: ["*不好的*", "*得不好*", "*不足*", "*挑战*", "*挑戰*", "*遇到的问题*", "*存在的问题*", "*暴露的问题*", "*待改进*", "*需要改进*", "*踩坑*", "*促成因素*", 困难]
    successes: ["*做得好*", "*做的好*", "*亮点*", "*成功之处*", "*成功经验*", "*进展顺利*", 成功]
    patterns: ["*教训*", "*教訓*", "*经验*", "*經驗*", "*反思*", "*洞察*", "*启示*", "*收获*"]
    lucky: ["*幸运*", "*侥幸*"]
    decisions: ["*决策*", "*決策*", 决定, "*团队约定*", "*团队协议*", "*共识*"]
    follow_ups: ["*行动项*", "*行動項*", "*行动计划*", "*改进措施*", "*改进项*", "*后续行动*", "*后续工作*", "*待办*", "*下一步*", "*技术债*", "*遗留问题*", 后续]
    ignore: [背景, 环境, "*验证*", "*复现*", "*调查*", "*排查*", "*指标*"]
    timeline: ["*时间线*", "*時間線*", "*时间轴*", "*处理过程*", "*经过*"]
    skipped: ["附录*", "参考*", "相关*", "参与*"]
  fields:
    title: [行动项, 任务, 措施, 事项]
    happened: [根因, 根本原因, 原因, 错误, 背景, 描述]
    failure: [问题, 影响, 现象, 症状]
    fix: [修复, 解决, 解决方案]
    lesson: [教训, 经验, 规则]
    reason: [理由]
    decision: [决策, 决定]
    aside: [负责人, 责任人, 截止日期, 优先级]
    status: [状态]
    date: [日期, 时间]
  cues:
    title_word: [复盘/故障复盘/事故复盘/事故报告/故障报告]
    nothing: [无/暂无/没有/無/待定]
    finished: [已完成/完成/已修复]
