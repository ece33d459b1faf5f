"""The formalism: categories, lambda terms, rules, grammars and the chart."""
