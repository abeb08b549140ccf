# Published figures: Table 1 of the HDN paper.
extends: ../comparison-common.yaml
method: {name: gm-gen}
experiment:
  title: GM_GEN
  published:
    val_wiki: {whole: [92.65, 95.62, 86.81, 91.27]}
short:
  method: {head_rate: 4.0e-4}
