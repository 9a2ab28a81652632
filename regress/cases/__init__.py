"""One small file for each rule and each edge, with the findings that it must get."""
