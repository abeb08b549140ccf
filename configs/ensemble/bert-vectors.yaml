# Table 10: BERT's input embeddings in place of GloVe, on the first random split.
extends: split-1.yaml
method:
  words: {glove: null, transformer: google-bert/bert-base-uncased}
experiment:
  title: Split 1, BERT's word vectors
  plots: []
