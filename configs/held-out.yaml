# The bundled recipe on a short schedule, with ten relations held out of training.
# Settings are chosen on these relations, so that val_wiki stays unseen.
data:
  corpora:
    - {format: fewrel, files: [fewrel/train_wiki.json.gz]}
    - {format: docred, files: [redocred/dev_revised.json.gz, redocred/test_revised.json.gz], weight: 3}
  descriptions: fewrel/pid2name.json
  # The 16 relations of val_wiki.
  exclude: [P155, P177, P206, P2094, P25, P26, P361, P364, P40, P410, P412, P413, P463, P59, P641, P921]
  hold_out: [P102, P1408, P178, P1877, P27, P276, P551, P57, P58, P750]
method:
  name: one-pass
  encoder: {name: sentence-transformers/all-MiniLM-L6-v2, blank_rate: 0.15}
steps: 240
checkpoint_every: 60
