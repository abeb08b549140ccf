# Published figures: Table 5 of the ensemble paper. It takes five shots only.
extends: ../comparison-glove-common.yaml
validation: {shots: 5}
method: {name: proto-hatt, batch: {shots: 5, queries: 1}}
experiment:
  title: Proto-HATT
  tests:
    val_wiki: {settings: [[5, 5], [10, 5]]}
  published:
    val_wiki: {whole: [89.97, 82.29]}
