//! The server for a ledger's page.

use std::io;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use holo_agent::chat::Assistant;
use holo_ledger::Ledger;

use crate::chat::{self, Chat};
use crate::listener::Listener;
use crate::{api, assets, drafts, holosim};

/// How long a turn that was cancelled by stopping gets to end its call to the model.
const GRACE: Duration = Duration::from_secs(2);

/// The page for one ledger. Connections queue from [`Server::bind`] until [`Server::run`].
#[derive(Debug)]
pub struct Server {
    ledger: Ledger,
    assistant: Option<Assistant>,
    is_editing: bool,
    listener: Listener,
}

impl Server {
    /// Listens on `port` on 127.0.0.1, or any free port for 0, and makes a new token.
    pub fn bind(ledger: Ledger, port: u16) -> io::Result<Self> {
        Ok(Self {
            ledger,
            assistant: None,
            is_editing: false,
            listener: Listener::bind((Ipv4Addr::LOCALHOST, port).into())?,
        })
    }

    /// Lets the page put questions to `assistant`.
    pub fn with_assistant(self, assistant: Assistant) -> Self {
        Self { assistant: Some(assistant), ..self }
    }

    /// Chooses whether the page applies its drafts to the ledger, instead of downloading them.
    pub fn editing(self, is_editing: bool) -> Self {
        Self { is_editing, ..self }
    }

    /// Whether the page can write to the ledger.
    pub fn is_editing(&self) -> bool {
        self.is_editing
    }

    /// The page's address. It holds the token, so whoever has it can do all that the page can.
    pub fn url(&self) -> String {
        self.listener.url()
    }

    /// Asks the desktop to show the page, without waiting for it.
    pub fn open_browser(&self) -> io::Result<()> {
        self.listener.open_browser()
    }

    /// Serves until the process is asked to stop, and then returns, so that the caller can tidy up.
    pub fn run(self) -> io::Result<()> {
        let ledger = Arc::new(self.ledger);
        let chat = Arc::new(Chat::new(Arc::clone(&ledger), self.assistant));
        let routes = assets::routes(self.is_editing)
            .merge(drafts::routes(Arc::clone(&ledger), self.is_editing))
            .merge(api::routes(ledger))
            .merge(chat::routes(&chat));
        self.listener.serve(routes.merge(holosim::idx::routes()), |runtime| {
            chat.stop();
            runtime.shutdown_timeout(GRACE);
        })
    }
}
