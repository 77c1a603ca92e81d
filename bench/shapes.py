def run(s): pass
