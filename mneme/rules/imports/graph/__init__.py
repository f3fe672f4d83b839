"""What the rules about the import graph share: a project cut into parts, and the routes of imports between them."""
