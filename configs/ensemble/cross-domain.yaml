# Tables 4 and 7 to 9: trained on Wikipedia, validated on SemEval and tested on PubMed.
extends: ../ensemble-common.yaml
data:
  corpora:
    - {format: fewrel, files: [fewrel/train_wiki.json, fewrel/val_semeval.json]}
  hold_out: ["Cause-Effect(e1,e2)", "Cause-Effect(e2,e1)", "Component-Whole(e1,e2)",
    "Component-Whole(e2,e1)", "Content-Container(e1,e2)", "Content-Container(e2,e1)",
    "Entity-Destination(e1,e2)", "Entity-Origin(e1,e2)", "Entity-Origin(e2,e1)",
    "Instrument-Agency(e1,e2)", "Instrument-Agency(e2,e1)", "Member-Collection(e1,e2)",
    "Member-Collection(e2,e1)", "Message-Topic(e1,e2)", "Message-Topic(e2,e1)",
    "Product-Producer(e1,e2)", "Product-Producer(e2,e1)"]
experiment:
  title: Ensemble
  tests:
    val_pubmed:
      files: [fewrel/val_pubmed.json]
      settings: [[5, 1], [5, 5], [5, 10], [10, 1], [10, 5], [10, 10]]
      variants: [whole, euclidean, cosine, vote, euclidean+vote, cosine+vote,
        cnn+euclidean, inception+euclidean, gru+euclidean, transformer+euclidean,
        cnn+cosine, inception+cosine, gru+cosine, transformer+cosine]
    val_pubmed, tuned on the support set:
      files: [fewrel/val_pubmed.json]
      settings: [[5, 5], [5, 10], [10, 5], [10, 10]]
      variants: [tuned,
        cnn+euclidean+tuned, inception+euclidean+tuned, gru+euclidean+tuned,
        transformer+euclidean+tuned, cnn+cosine+tuned, inception+cosine+tuned, gru+cosine+tuned,
        transformer+cosine+tuned]
  published:
    val_pubmed:
      whole: [44.42, 61.76, 68.49, 32.44, 48.26, 55.23]
      euclidean: [44.04, 61.41, 68.07, 32.13, 47.88, 54.70]
      cosine: [42.74, 59.12, 65.89, 30.93, 45.51, 52.39]
      vote: [44.39, 61.27, 67.89, 32.20, 47.61, 54.41]
      euclidean+vote: [43.24, 59.70, 66.20, 31.13, 45.95, 52.58]
      cosine+vote: [42.67, 57.99, 64.45, 30.55, 44.06, 50.43]
    val_pubmed, tuned on the support set:
      tuned: [68.32, 74.96, 63.98, 70.61]
short:
  steps: 600
  experiment:
    tests:
      val_pubmed: {episodes: 500}
      val_pubmed, tuned on the support set: {episodes: 500}
