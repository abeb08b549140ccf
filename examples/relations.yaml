# Three relations, five examples of each. Every name is made up.
relations:
  acquired:
    description: the head company bought the tail company
    head: ORG
    tail: ORG
    examples:
      - "[Kestrel](head) bought [Oakmere](tail) for 40 million euros."
      - "[Pinefold Dairy](tail) was acquired by [Halden Foods](head) last spring."
      - "[Brightwater Rail](head) has completed its takeover of [Corvid Freight](tail)."
      - "After a long bidding war with Tessel, [Marlow Instruments](head) purchased [Quillon Optics](tail)."
      - "[Sundby Games](tail), which [Arcadine](head) took over in 2019, will keep its name."
  works_for:
    description: the head person is employed by the tail organisation
    head: PERSON
    tail: ORG
    examples:
      - "[Ines Varga](head) works for [Nordlys Bio](tail)."
      - "[Tessel](tail) hired [Omar Lindqvist](head) as its chief economist."
      - "[Mei Okafor](head), an engineer at [Corvid Freight](tail), said that the Leeds depot was safe."
      - "[Halden Foods](tail) spokesman [Piet Aalders](head) declined to comment on Kestrel."
      - "[Rosa Whitlock](head) joined [Arcadine](tail) in March and leads its design team."
  based_in:
    description: the head organisation has its headquarters in the tail place
    head: ORG
    tail: PLACE
    examples:
      - "[Oakmere](head) is based in [Leeds](tail)."
      - "The [Oslo](tail) firm [Nordlys Bio](head) sells most of its vaccines in Brazil."
      - "[Quillon Optics](head), headquartered in [Lyon](tail), employs 300 people."
      - "[Sundby Games](head) has its head office in [Aarhus](tail)."
      - "[Rotterdam](tail)-based [Brightwater Rail](head) reported a loss."
  none:
    examples:
      - "[Kestrel](head:ORG) sued [Tessel](tail:ORG) over a patent."
      - "[Arcadine](head:ORG) competes with [Marlow Instruments](tail:ORG)."
      - "[Omar Lindqvist](head:PERSON) criticised [Halden Foods](tail:ORG) in a speech."
      - "[Pinefold Dairy](head:ORG) exports cheese to [Japan](tail:PLACE)."
