"""Settings come from options, or from environment variables named MISTAKEBOUND_<FIELD>."""

from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict

_PACKAGE = Path(__file__).parent
# A wheel carries templates, static files and migrations inside the package.
RESOURCES = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="MISTAKEBOUND_")

    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=0, le=65535)
    data: Path = user_data_path("mistakebound", appauthor=False)
    root_path: str = Field(default="", pattern=r"^(/[\w.-]+)*$")
    game_cache_mb: int = Field(default=32, ge=1)
    uploads_mb: int = Field(default=4096, ge=0)
    requests_per_second: int = Field(default=1000, ge=1)

    @classmethod
    def given(cls, **options: object) -> "Settings":
        """Command-line options over the environment. None stands for an option left out."""
        return cls(**{name: value for name, value in options.items() if value is not None})  # type: ignore[arg-type]

    @property
    def database_file(self) -> Path:
        return self.data / "mistakebound.db"
