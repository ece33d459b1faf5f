"""The packed CKY chart, and everything that reads its forests."""
