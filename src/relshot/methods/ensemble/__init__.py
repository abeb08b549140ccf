"""The ensemble of prototypical networks (Lin, Liu, Wen and Tao)."""
