"""What the page and `gradio_client` may ask. Each module here is loaded; `api.py` says how."""
