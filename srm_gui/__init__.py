"""How complex should my model be, and how sure can I be?"""
