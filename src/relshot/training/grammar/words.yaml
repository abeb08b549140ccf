# The other words of the made sentences. Model-written.

# Base, past and participle.
irregular: >-
  beat beat beaten, become became become, begin began begun, bind bound bound, break broke broken,
  breed bred bred, bring brought brought, broadcast broadcast broadcast, build built built,
  choose chose chosen, come came come, cost cost cost, cut cut cut, do did done, draw drew drawn,
  drive drove driven, eat ate eaten, fall fell fallen, feed fed fed, fight fought fought,
  find found found, flee fled fled, foresee foresaw foreseen, forecast forecast forecast,
  forgive forgave forgiven, get got got, give gave given, go went gone, grow grew grown,
  have had had, hear heard heard, hide hid hidden, hold held held, hurt hurt hurt, keep kept kept,
  lay laid laid, lead led led, leave left left, lend lent lent, lie lay lain, lose lost lost,
  make made made, meet met met, mimic mimicked mimicked,
  mislead misled misled, output output output, outrun outran outrun,
  overcome overcame overcome, oversee oversaw overseen, overtake overtook overtaken, pay paid paid,
  put put put, quit quit quit, read read read, rewrite rewrote rewritten, ring rang rung,
  rise rose risen, run ran run, say said said, sell sold sold, send sent sent, set set set,
  shoot shot shot, shrink shrank shrunk, shut shut shut, sing sang sung, sit sat sat,
  slay slew slain, speak spoke spoken, spend spent spent, spin spun spun, split split split,
  spread spread spread, stand stood stood, steal stole stolen, strike struck struck,
  take took taken, teach taught taught, tear tore torn, tell told told, think thought thought,
  undercut undercut undercut, underlie underlay underlain, underwrite underwrote underwritten,
  veto vetoed vetoed, wear wore worn, win won won, wind wound wound, withdraw withdrew withdrawn,
  write wrote written
doubling: >-
  acquit ban cancel control counsel lag overlap quarrel drop emit equal expel fuel infer kidnap model nod occur pen permit
  plan plug propel put quiz refer rob run scrap set ship shun shut signal sit snub spin split spot
  star stem step stop total transmit travel underpin win cut get begin quit

modifiers: >-
  adaptive, annual, automatic, binary, cardiac, central, chronic, coastal, commercial, compact,
  deep, dense, digital, domestic, dynamic, early, electric, federal, global, hybrid, industrial,
  linear, liquid, local, manual, marine, medical, mobile, modern, molecular, net, neural, nuclear,
  online, optical, organic, parallel, portable, public, quarterly, random, regional, renal, retail,
  robust, rural, solar, sparse, spatial, standard, statistical, synthetic, thermal, urban, viral,
  visual, wireless, acid, battery, blood, brain, carbon, cell, cloud, copper, credit, data, energy,
  engine, film, gene, grain, graph, image, insulin, jazz, language, liver, memory, motion, oil,
  protein, search, security, signal, skin, soil, speech, steel, stock, tax, text, traffic, water
nouns: >-
  account, acid, agency, album, algorithm, alloy, analysis, antibody, assets, bacteria, bank, bond,
  budget, camera, campaign, cancer, catalyst, channel, circuit, classifier, clinic, committee,
  company, compound, contract, council, crop, database, debt, deficiency, design, device, disease,
  drug, enzyme, equation, error, expenses, factory, features, fever, filter, firm, framework, fund,
  game, hormone, income, index, infection, interface, kinase, law, layer, library, loan, machine,
  market, material, method, mill, model, module, network, novel, pain, parser, pathway, patients,
  pipeline, plant, platform, policy, pressure, process, program, project, protocol, pump, rate,
  reactor, receptor, recognition, report, revenue, robot, sales, scheme, school, sensor, service,
  shares, software, species, storm, strategy, structure, surgery, survey, syndrome, system, team,
  technique, theory, therapy, tissue, tool, treaty, tumour, union, vaccine, valve, vehicle, virus
syllables: >-
  al, an, bar, bel, bro, cal, cor, da, del, dra, el, fen, gal, hal, in, jor, ka, lan, li, mar, mo,
  nex, no, or, pel, qui, ra, ren, ri, sa, sol, ta, tor, ul, va, ven, wick, xa, yor, zen
months: >-
  January, February, March, April, May, June, July, August, September, October, November, December
units: million, billion, percent, %, tonnes, points, euros, dollars, kg, metres

openers: >-
  Last year, Meanwhile, In the end, As expected, However, Soon afterwards, In recent months,
  According to the report, After a long wait, For the first time, In this study, In practice,
  Despite early doubts, On Monday, At the time, By all accounts, In most cases, Two years later,
  To everyone's surprise, In addition, During the war, As the results show, Until recently
reports: >-
  Officials said that, We show that, It is well known that, The records confirm that,
  Sources told the paper that, Our experiments demonstrate that, It turned out that,
  Few people know that, The filing states that, There is no doubt that, Nobody disputes that
doubts: >-
  It is not true that, There is no evidence that, Officials denied that, We found no sign that,
  It is false that, Nothing suggests that, It was wrongly claimed that, The records do not show that
adverbs: >-
  recently, also, later, quickly, finally, reportedly, once, strongly, directly, first, then,
  eventually, often, formally, successfully, partly, quietly, again
endings: >-
  last week, in the spring, for many years, at short notice, without much fuss, as planned,
  in a second phase, under these conditions, to great effect, earlier this year, on several occasions,
  before the deadline, in all the trials, after months of effort, at the same time, by chance,
  despite the risks, in the usual way, for reasons that remain unclear, a decade ago
asides: >-
  a small firm, a well-known name, now in its tenth year, the first of its kind, an old favourite,
  a newcomer, long overlooked, 47, by far the largest, a relatively simple one, as it is known today
idle: >-
  made the news, had a good year, came up in the debate, appeared on the list, drew a crowd,
  declined to comment, remained unchanged, received little attention, did well, arrived late,
  featured in the report, stayed on the agenda, caused no surprise, went unnoticed, took a break
idle_openers: >-
  The report lists, The guests included, We considered, The article mentions, Visitors asked about,
  The table shows, Much has been written on, The index has entries for
joints: >-
  and, but, while, although, after, before, because, whereas, when, just as, even though, and then
