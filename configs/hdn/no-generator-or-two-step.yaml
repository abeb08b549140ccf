# Table 3, line 3.
extends: hdn.yaml
method: {generator: none, two_step: false}
separation: false
experiment:
  title: Without either
  plots: []
  published:
    val_wiki: {whole: [91.18, null, 84.93, null]}
