"""Problems for pencil and paper. They need only NumPy, so that they also run in a browser."""
