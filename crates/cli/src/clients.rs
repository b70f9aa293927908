//! Finding the coding agents' settings for this workspace and this user.

use std::env;
use std::path::{self, Path};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use holo_clients::{Client, Homes, Reach, Site, Wiring, enforces_guards, has_plugin};

use crate::config::workspace;
use crate::context::Context;
use crate::failure::Failure;

/// A parser of a client's name or one of its aliases. The help lists the names.
pub(crate) fn client_name() -> impl TypedValueParser<Value = Client> {
    let value = |client: Client| PossibleValue::new(client.name()).aliases(client.aliases());
    PossibleValuesParser::new(Client::ALL.map(value)).try_map(move |name| {
        let named = Client::ALL.into_iter().find(|&client| value(client).matches(&name, false));
        named.ok_or("it is not a client")
    })
}

/// The clients that are set up here without the hook, and where the rest of each setup is.
pub(crate) fn unhooked(site: &Site) -> Vec<(Client, Reach)> {
    let mut setups: Vec<_> =
        Wiring::find(site).iter().map(|wiring| (wiring.client, wiring.reach)).collect();
    if has_plugin(site) && setups.iter().all(|&(client, _)| client != Client::ClaudeCode) {
        setups.push((Client::ClaudeCode, Reach::Local));
    }
    setups.dedup_by_key(|&mut (client, _)| client);
    setups.retain(|&(client, _)| !enforces_guards(client, site));
    setups
}

/// This workspace and this user.
pub(crate) fn site(context: &Context) -> Result<Site, Failure> {
    let site = Site::new(&workspace(Path::new("."))?, Homes::find());
    let site = env::current_exe().into_iter().fold(site, Site::with_program);
    if let Some(database) = context.database()? {
        return Ok(site.with_store(database.public_url().into()));
    }
    let Some(store) = context.store_dir() else { return Ok(site) };
    Ok(site.with_store(path::absolute(store).map_err(|error| Failure::unreadable(store, &error))?))
}
