"""A local web app on the live graph. It only reads."""
