"""Load, decide, append; queries; corrections. Nothing here prints."""
