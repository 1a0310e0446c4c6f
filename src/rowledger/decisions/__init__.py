"""Recording what people rule. The macros apply it in the next build."""
