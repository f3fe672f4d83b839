"""Files of which only a part is code: notebooks, components and templates."""
