def main() -> None:
    from app import cli  # only here, since each worker process imports this module again

    cli.main()


if __name__ == "__main__":
    main()
