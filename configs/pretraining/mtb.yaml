# MTB on the same sentences. It reads no label.
extends: cp.yaml
method: {name: mtb}
experiment:
  title: MTB alone
