# Published figures: Table 5 of the ensemble paper. It takes five ways and one shot only.
extends: ../comparison-glove-common.yaml
method: {name: snail, head_rate: 3.0e-4, batch: {episodes: 6, shots: 1, queries: 1}}
experiment:
  title: SNAIL
  tests:
    val_wiki: {settings: [[5, 1]]}
  published:
    val_wiki: {whole: [72.69]}
short:
  method: {batch: {episodes: 6}}
