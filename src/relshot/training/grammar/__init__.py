"""Sentences made by rule, in which only the words around two entities tell how they are related."""
