use super::check;
use crate::Kind::Subcommand;

#[test]
fn python() {
    let source = "@app.command()\n@other('x')\nasync def sync_all(): match.group('no')\n\
        @cloud_app.command(\"mount\", help='Do it')\ndef no(): pass\n\
        app.add_typer(cloud_app, name='cloud')\n# @app.command('gone')\ndef plain(): pass";
    check(Subcommand, "a.py", source, &["sync-all=app", "mount=cloud_app", "cloud=app"]);
    let click = "import click\n@cli.group\ndef db_cmd(): pass\ncli.add_command(m.run_it)";
    check(Subcommand, "a.py", click, &["db=cli", "db-cmd=cli", "run-it=cli"]);
    check(Subcommand, "a.py", "sub.add_parser('a', aliases=['b'], help='c')", &["a=sub", "b=sub"]);
}

#[test]
fn javascript() {
    let commander = "program\n  .command('add <file>').alias('a')\nnew Command(`list`)";
    check(Subcommand, "a.ts", commander, &["add=program", "a", "list"]);
    let yargs = "yargs().command(['get <x>', '$0']).alias('h', 'help')\nx = { command: 'put' }";
    check(Subcommand, "a.js", yargs, &["get", "put"]);
    check(Subcommand, "a.js", "spawn({ command: 'git' })", &[]);
}

#[test]
fn go() {
    let cobra =
        "&cobra.Command{Long: `{`, Use: \"run [x]\", Aliases: []string{\"r\"}}\nT{Name: \"no\"}";
    check(Subcommand, "a.go", cobra, &["run", "r"]);
    let urfave = "[]*cli.Command{{Flags: []cli.Flag{&cli.IntFlag{Name: \"no\"}}, Name: \"a\"}}";
    check(Subcommand, "a.go", urfave, &["a"]);
}

#[test]
fn rust() {
    let derived = "#[derive(Debug, clap::Subcommand)]\npub enum C {\n/// No\nSyncAll { no: No },\n\
        #[command(name = \"ls\", visible_alias = \"l\")]\n#[cfg(unix)]\nList(No),\n\
        #[command(flatten)]\nMore(No),\n}\n#[derive(Debug)]\nenum D { No }";
    check(Subcommand, "a.rs", derived, &["sync-all=C", "ls=C", "l=C"]);
    let arguments =
        "#[derive(Args)]\n#[clap(alias = \"c\")]\nstruct A { #[arg(alias = \"no\")] b: B }";
    check(Subcommand, "a.rs", arguments, &["c"]);
    let built = "app.subcommand(Command::new(\"a\")); Command::new(\"git\").arg(\"b\");";
    check(Subcommand, "a.rs", built, &["a"]);
}

#[test]
fn ruby_and_swift() {
    check(Subcommand, "a.rb", "desc 'run FILE', 'Runs'\ndesc 'Only words'", &["run"]);
    check(Subcommand, "a.swift", "CommandConfiguration(commandName: \"a\")", &["a"]);
}
