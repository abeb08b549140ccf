# Published figures: Table 1 of the HDN paper.
extends: ../comparison-common.yaml
method: {name: regrab}
experiment:
  title: REGRAB
  published:
    val_wiki: {whole: [87.95, 92.54, 80.26, 86.72]}
short:
  method: {head_rate: 4.0e-4, temperature: 1, step_size: 0.001}  # MiniLM's vectors are short
