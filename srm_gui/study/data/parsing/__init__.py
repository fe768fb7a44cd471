"""From the texts of a column to numbers, dates or labels: the same for a file, a DataFrame and typed values."""
