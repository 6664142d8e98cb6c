# NumPy and SciPy are the references.
danbi_add_python_tests(Library)
