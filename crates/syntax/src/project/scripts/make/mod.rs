//! The targets and variables of a Makefile. Every branch of a conditional is read.

mod variables;

use self::variables::{Variables, find_outside_references};
use crate::project::{Collector, environment, lines, pattern};
use crate::{Kind, Runner};

const TARGET: Kind = Kind::Script(Runner::Make);
/// Every target of a rule gets a copy of its recipe, so only this many do.
const MAX_SHARED_RECIPES: usize = 64;

pub(in crate::project) fn read(source: &str, found: &mut Collector) {
    let mut reader = Reader {
        found,
        variables: Variables::new(),
        rule: None,
        recipe_prefix: '\t',
        conditionals: 0,
        defines: 0,
    };
    for line in lines::joined(source).lines() {
        reader.line(line);
    }
    reader.end_rule();
}

struct Reader<'f> {
    found: &'f mut Collector,
    variables: Variables,
    /// The rule whose recipe is being read.
    rule: Option<Rule>,
    recipe_prefix: char,
    /// How many conditionals are open.
    conditionals: usize,
    /// How many `define` blocks are open.
    defines: usize,
}

struct Rule {
    targets: String,
    recipe: Vec<String>,
}

impl Reader<'_> {
    fn line(&mut self, line: &str) {
        if let Some(rule) = &mut self.rule
            && let Some(command) = line.strip_prefix(self.recipe_prefix)
        {
            rule.recipe.push(command.trim().to_owned());
            return;
        }
        let line = find_outside_references(line, &['#']).map_or(line, |end| &line[..end]).trim();
        let (exported, statement) = without_modifiers(line);
        let (word, rest) = statement.split_once([' ', '\t', '(']).unwrap_or((statement, ""));
        let is_directive = !rest.trim_start().starts_with([':', '=']);
        match if is_directive { word } else { statement } {
            "define" => {
                self.end_rule();
                self.defines += 1;
            }
            "endef" => self.defines = self.defines.saturating_sub(1),
            _ if self.defines > 0 => {}
            "ifeq" | "ifneq" | "ifdef" | "ifndef" => self.conditionals += 1,
            "endif" => self.conditionals = self.conditionals.saturating_sub(1),
            "" | "else" | "vpath" | "unexport" | "undefine" => {}
            "include" | "-include" | "sinclude" => {
                self.variables.has_includes = true;
                let paths = self.variables.expand(rest);
                self.found.add_all(Kind::Include(Runner::Make), paths.split_whitespace());
            }
            _ => self.statement(statement, exported),
        }
    }

    fn statement(&mut self, statement: &str, exported: bool) {
        self.end_rule();
        if let Some((name, operator, value)) = assignment(statement) {
            self.assign(name, operator, value, exported);
        } else if exported {
            for name in statement.split_whitespace() {
                let value = self.variables.known(name);
                environment::set(name, value.as_deref().map(lines::unquoted), self.found);
            }
        } else if let Some(colon) = find_outside_references(statement, &[':']) {
            self.begin_rule(&statement[..colon], statement[colon..].trim_start_matches(':'));
        } else if may_generate_rules(statement) {
            self.found.add(TARGET, "*", None);
        }
    }

    fn assign(&mut self, name: &str, operator: &str, value: &str, exported: bool) {
        if name == ".RECIPEPREFIX" {
            self.recipe_prefix = value.chars().next().unwrap_or('\t');
        }
        if operator.starts_with(':') && value.contains("$(eval") && may_generate_rules(value) {
            self.found.add(TARGET, "*", None);
        }
        self.variables.assign(name, operator, value, self.conditionals > 0);
        let is_literal = !matches!(operator, "+=" | "!=") && !value.contains('$');
        let literal = is_literal.then(|| lines::unquoted(value));
        if !name.starts_with('.') && !name.contains('$') {
            self.found.add(Kind::Setting, name, literal);
        }
        if exported || operator == "?=" {
            environment::set(name, literal, self.found);
        }
    }

    fn begin_rule(&mut self, targets: &str, rest: &str) {
        let (prerequisites, command) = rest.split_once(';').unwrap_or((rest, ""));
        let (exported, variable) = without_modifiers(prerequisites.trim());
        // `test: X = 1` sets a variable for a target, and makes no rule.
        if let Some((name, _, value)) = assignment(variable) {
            if exported {
                environment::set(name, Some(lines::unquoted(value)), self.found);
            }
            return;
        }
        let targets = self.variables.expand(targets.trim_end_matches('&'));
        self.rule = Some(Rule { targets, recipe: vec![command.trim().to_owned()] });
    }

    fn end_rule(&mut self) {
        let Some(Rule { targets, recipe }) = self.rule.take() else { return };
        let recipe = recipe.join("\n");
        for (index, name) in targets.split_whitespace().filter_map(target_name).enumerate() {
            self.found.add(TARGET, name, (index < MAX_SHARED_RECIPES).then_some(recipe.trim()));
        }
    }
}

/// Whether a statement starts with `export`, and what follows that and words like it.
fn without_modifiers(statement: &str) -> (bool, &str) {
    let modifiers = pattern!(r"^((?:(?:export|override|private)\s+)+)[\w$.]");
    let modifiers = modifiers.captures(statement).and_then(|c| lines::group(&c, 1)).unwrap_or("");
    (modifiers.contains("export"), &statement[modifiers.len()..])
}

/// The name, operator and value, if the statement assigns a variable.
fn assignment(statement: &str) -> Option<(&str, &str, &str)> {
    let equals = find_outside_references(statement, &['='])?;
    let name = statement[..equals].trim_end_matches([':', '?', '+', '!']);
    let parts = (name.trim(), &statement[name.len()..=equals], statement[equals + 1..].trim());
    find_outside_references(name, &[':']).is_none().then_some(parts)
}

/// Whether text that Make expands could yield rules, as `$(eval $(call rule,x))` does.
fn may_generate_rules(text: &str) -> bool {
    let text = pattern!(r"\$[({]eval\s+(?:export\s+)?[\w.-]+\s*[:?+]*=.*").replace(text, "");
    pattern!(r"\$[({]eval\s|^\$[({](?:call\s|[\w-]+[)}])").is_match(&text)
}

/// The name by which a target is run, with `*` for a pattern. A special target has none.
fn target_name(target: &str) -> Option<String> {
    if target == ".DEFAULT" {
        return Some("*".to_owned());
    }
    if let Some(suffix_rule) = pattern!(r"^\.\w{1,3}(\.\w{1,3})$").captures(target) {
        return Some(format!("*{}", &suffix_rule[1]));
    }
    let name = target.strip_prefix("./").unwrap_or(target).replace('\\', "");
    let is_special = pattern!(r"^\.[A-Z_]+$").is_match(target);
    (!is_special).then(|| pattern!(r"[%*]+").replace_all(&name, "*").into_owned())
}
