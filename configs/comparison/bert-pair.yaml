# Published figures: Table 1 of the HDN paper.
# Its cost grows with the square of the ways, so it trains on twice the episodes, of five ways.
extends: ../comparison-common.yaml
method: {name: bert-pair, encoder: {window: 128}, batch: {episodes: 8, ways: 5}}
experiment:
  title: BERT-PAIR
  tests:
    val_wiki, half none: {files: [fewrel/val_wiki.json], settings: [[5, 1]], none_rate: 0.5}
  published:
    val_wiki: {whole: [85.66, 89.48, 76.84, 81.76]}
    val_wiki, half none: {whole: [73.09]}
short:
  method: {batch: {episodes: 4}, head_rate: 4.0e-4}
  validation: {episodes: 40}
  experiment:
    tests:
      val_wiki: {first: [100, 24, 24, 6]}
      val_wiki, half none: {instances: 100, episodes: 60}
