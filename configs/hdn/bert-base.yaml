# HDN as published. Its short schedule is the others', but on the paper's own encoder.
extends: hdn.yaml
separation: false
experiment:
  title: HDN on BERT-base
  plots: []
short:
  method:
    encoder: {name: google-bert/bert-base-uncased}
    encoder_rate: 4.0e-5
  checkpoint_every: 50
