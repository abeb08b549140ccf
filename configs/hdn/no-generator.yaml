# Table 3, line 1.
extends: hdn.yaml
method: {generator: none}
separation: false
experiment:
  title: Without the generator
  plots: []
  published:
    val_wiki: {whole: [92.06, null, 85.82, null]}
