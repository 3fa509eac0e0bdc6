ALTER TABLE games ADD COLUMN failed_server TEXT;
UPDATE games SET setup = setup_in_format_2(setup);  -- see format_2.py
