use super::check;
use crate::Kind::{Dependency, Program, Setting, Toolchain, Variable, Workspace};

#[test]
fn javascript() {
    let source = r#"{"name": "@a/tool", "bin": "x.js", "workspaces": {"packages": ["apps/*"]},
        "dependencies": {"express": "^4.18.0"}, "peerDependencies": {"@b/c": ""},
        "engines": {"node": ">=20", "vscode": "1"}, "packageManager": "pnpm@9.1.0+sha512.ab"}"#;
    check(Program, "package.json", source, &["tool"]);
    check(Workspace, "package.json", source, &["apps/*"]);
    check(Dependency, "package.json", source, &["express=^4.18.0", "@b/c"]);
    check(Toolchain, "package.json", source, &["node=>=20", "pnpm=9.1.0"]);
    check(Program, "package.json", r#"{"name": "library"}"#, &[]);
    let pnpm = "packages: [a/*]\ncatalog: {zod: 3.20}\ncatalogs: {old: {react: ^17}}";
    check(Workspace, "pnpm-workspace.yaml", pnpm, &["a/*"]);
    check(Dependency, "pnpm-workspace.yaml", pnpm, &["zod=3.20", "react=^17"]);
    check(Dependency, "deno.json", r#"{"imports": {"a": "jsr:@b/c@1", "d": "./e"}}"#, &["@b/c=1"]);
}

#[test]
fn a_version_that_is_forced_is_the_one_in_use() {
    let package =
        r#"{"dependencies": {"a": "^4", "b": "1"}, "overrides": {"a": "5.0.0", "b": "$b"}}"#;
    check(Dependency, "package.json", package, &["a=5.0.0", "b=1"]);
    let module = "require (\n x.io/a v1.9.0\n x.io/b v1.0.0\n)\nreplace x.io/a => x.io/a v1.7.0\n";
    check(Dependency, "go.mod", module, &["x.io/a=v1.7.0", "x.io/b=v1.0.0"]);
}

#[test]
fn rust() {
    let source = "package = { name = 'a', rust-version = '1.80' }\nbin = [{ name = 'b' }]\n\
        workspace = { members = ['c/*'], dependencies.d = '1' }\ndependencies.e.workspace = true\n\
        target.'cfg(unix)'.dev-dependencies.f = { package = 'g', version = '2' }";
    check(Program, "Cargo.toml", source, &["a", "b"]);
    check(Workspace, "Cargo.toml", source, &["c/*"]);
    check(Dependency, "Cargo.toml", source, &["d=1", "e", "f=2", "g=2"]);
    check(Toolchain, "Cargo.toml", source, &["rust=1.80"]);
    check(Toolchain, "rust-toolchain", "[toolchain]\nchannel = 'beta'", &["rust=beta"]);
    check(Toolchain, "rust-toolchain", "1.80.0\n", &["rust=1.80.0"]);
}

#[test]
fn python() {
    let source = "dependency-groups.dev = ['a', { include-group = 'x' }]\n[project]\n\
        requires-python = '>=3.10'\ndependencies = ['B[c] >=1, <2; os_name == \"nt\"']\n\
        scripts.d = 'e:f'\n[tool.poetry.group.g.dependencies]\nh = { version = '^3' }";
    check(Dependency, "pyproject.toml", source, &["a", "B=>=1, <2", "h=^3"]);
    check(Toolchain, "pyproject.toml", source, &["python=>=3.10"]);
    check(Program, "pyproject.toml", source, &["d"]);
    let requirements = "a==1 \\\n --hash=x\n# b\n-r c.txt\nd @ git+ssh://e\ngit+https://f\ng # h";
    check(Dependency, "requirements/dev.txt", requirements, &["a===1", "d", "g"]);
    check(Dependency, "Pipfile", "[packages]\na = '*'", &["a=*"]);
    let setup = "[options.entry_points]\nconsole_scripts =\n  a = b:c\n  d=e:f\nother = g = h";
    check(Program, "setup.cfg", setup, &["a", "d"]);
}

#[test]
fn go() {
    let source = "module x.io/a/v2\ngo 1.22\nrequire x.io/b v1.0.0\nrequire (\n\tx.io/c v2.1.0\n\
        \tx.io/d v3.0.0 // indirect\n)\nexclude (\n\tx.io/e v1.0.0\n)";
    check(Program, "go.mod", source, &["a"]);
    check(Toolchain, "go.mod", source, &["go=1.22"]);
    check(Dependency, "go.mod", source, &["x.io/b=v1.0.0", "x.io/c=v2.1.0"]);
}

#[test]
fn ruby_and_php() {
    let gemfile = "ruby '3.3.0'\ngem 'a', '~> 1', '< 1.5'\n  gem \"b\", require: 'c'\n# gem 'd'";
    check(Dependency, "Gemfile", gemfile, &["a=~> 1, < 1.5", "b"]);
    check(Toolchain, "Gemfile", gemfile, &["ruby=3.3.0"]);
    check(Toolchain, "Gemfile", "ruby file: '.ruby-version'", &[]);
    let gemspec =
        "s.add_dependency(\"a\", [\">= 2\"])\ns.executables = %w[b c]\ns.executables << 'd'";
    check(Dependency, "x.gemspec", gemspec, &["a=>= 2"]);
    check(Program, "x.gemspec", gemspec, &["b", "c", "d"]);
    let composer = r#"{"require": {"php": "^8.2", "a/b": "^1"}}"#;
    check(Dependency, "composer.json", composer, &["a/b=^1"]);
    check(Toolchain, "composer.json", composer, &["php=^8.2"]);
}

#[test]
fn jvm() {
    let catalog = "versions.k = '2.1'\n[libraries]\na = { module = 'g:a', version.ref = 'k' }\n\
        b = { group = 'g', name = 'b' }\nc = 'g:c:3'";
    check(Dependency, "gradle/libs.versions.toml", catalog, &["k=2.1", "g:a=2.1", "g:b", "g:c=3"]);
    let script = "kotlin(\"jvm\") version \"2.0\"\napi(\"g:a:1\")\n// api(\"g:b:1\")\n\
        testImplementation 'g:c:$v'\ndependsOn(\"x:y:z\")\njvmToolchain(21)";
    check(Dependency, "build.gradle.kts", script, &["g:a=1", "g:c"]);
    check(Toolchain, "build.gradle.kts", script, &["kotlin=2.0", "java=21"]);
    let pom = "<project xmlns='x'><properties><v>2</v><java.version>17</java.version></properties>\
        <dependency><groupId>g</groupId><artifactId>a</artifactId><version>${v}</version>\
        </dependency><!-- <dependency><artifactId>b</artifactId></dependency> --></project>";
    check(Dependency, "pom.xml", pom, &["g:a=2"]);
    check(Toolchain, "pom.xml", pom, &["java=17"]);
}

#[test]
fn dotnet_and_swift() {
    let project = "<Project><PropertyGroup><TargetFrameworks>net8.0;$(More)</TargetFrameworks>\
        </PropertyGroup><ItemGroup><PackageReference Version='1' Include='A'/>\
        </ItemGroup></Project>";
    check(Toolchain, "a.csproj", project, &["dotnet=net8.0"]);
    check(Dependency, "a.csproj", project, &["A=1"]);
    check(Toolchain, "global.json", r#"{"sdk": {"version": "8.0.1"}}"#, &["dotnet=8.0.1"]);
    let package = "// swift-tools-version: 5.9\n// .package(path: \"b\")\n\
        .package(url: \"https://x.io/a.git\", .upToNextMajor(from: \"1.2.0\"))";
    check(Toolchain, "Package.swift", package, &["swift=5.9"]);
    check(Dependency, "Package.swift", package, &["a=1.2.0"]);
}

#[test]
fn pinned_versions() {
    check(Toolchain, ".nvmrc", "# why\nv20.1\n", &["node=v20.1"]);
    check(Toolchain, ".tool-versions", "nodejs 20 18 # why\njq 1", &["node=20", "node=18", "jq=1"]);
    let mise = "[tools]\ngo = ['1.22']\nruby.version = '3'";
    check(Toolchain, "mise.toml", mise, &["go=1.22", "ruby=3"]);
}

#[test]
fn containers() {
    let source = "ARG V=20\nFROM --platform=$P docker.io/library/node:${V}-slim AS base\n\
        ENV A=1 \\\n# why\n  B=\"c d\" E=$F\nenv G h i\nRUN python <<EOF\nfrom x import y\nEOF\n\
        FROM base\nFROM $UNKNOWN\nFROM x.io:5000/a/b@sha256:00\nEXPOSE 80 443/tcp";
    check(Dependency, "Dockerfile", source, &["node=20-slim", "a/b"]);
    check(Toolchain, "Dockerfile", source, &["node=20-slim"]);
    check(Variable, "Dockerfile", source, &["V=20", "A=1", "B=c d", "E", "G=h i"]);
    check(Setting, "Dockerfile", source, &["EXPOSE=80", "EXPOSE=443"]);
    let compose = "services: {a: {image: 'postgres:${V:-16}'}, b: {image: 'redis:${W}'}, c: {}}";
    check(Dependency, "compose.yml", compose, &["postgres=16", "redis"]);
}

#[test]
fn workflows() {
    let source = "env: {GO: '1.22'}\njobs:\n  a:\n    services: {db: {image: 'mysql:8'}}\n\
        \x20   strategy: {matrix: {py: [3.9, 3.10], include: [{py: '3.13'}]}}\n    steps:\n\
        \x20   - {uses: b/c@v4, with: {python-version: '${{ matrix.py }}', other-version: 1}}\n\
        \x20   - with: {go-version: '${{ env.GO }}', node-version: '${{ steps.x }}'}";
    let path = ".github/workflows/ci.yml";
    check(Toolchain, path, source, &["python=3.9", "python=3.10", "python=3.13", "go=1.22"]);
    check(Dependency, path, source, &["mysql=8", "b/c=v4"]);
}
