# Published figures: Table 5 of the ensemble paper. It takes five ways only.
extends: ../comparison-glove-common.yaml
method: {name: gnn, batch: {episodes: 6, shots: 1, queries: 1}}
experiment:
  title: GNN
  tests:
    val_wiki: {settings: [[5, 1], [5, 5]]}
  published:
    val_wiki: {whole: [71.18, 85.71]}
short:
  method: {batch: {episodes: 6}}
