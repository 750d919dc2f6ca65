"""PDF: from printed glyphs back to paragraphs in reading order."""
