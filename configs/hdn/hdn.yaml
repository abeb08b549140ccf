# HDN as published: Tables 1 and 2, and Figures 5 to 7.
extends: ../hdn-common.yaml
method:
  name: hdn
separation: true
experiment:
  title: HDN
  plots: [separation, beta]
  published:
    val_wiki: {whole: [93.35, 95.94, 87.41, 91.71]}
short:
  method: {encoder_rate: 1.0e-4, generator_rate: 1.0e-4, aligner_rate: 4.0e-4}
