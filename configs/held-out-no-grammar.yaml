# The short recipe, without the sentences made by rule; as many are real in their place.
extends: held-out.yaml
method: {batch: {ways: 27, made_ways: 0}}
