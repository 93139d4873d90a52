"""Multiple choice: the `fused` model, which weighs stated answers, links, sentences and a text model."""
