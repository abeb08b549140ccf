# Published figures: Table 1 of the HDN paper.
extends: ../comparison-common.yaml
method: {name: hdn, rate: null}
experiment:
  title: HDN
  published:
    val_wiki: {whole: [93.35, 95.94, 87.41, 91.71]}
short:
  method: {rate: null, encoder_rate: 1.0e-4, generator_rate: 1.0e-4, aligner_rate: 4.0e-4}
