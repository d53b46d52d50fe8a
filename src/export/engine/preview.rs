//! Serves an export from memory, on the loopback address alone.

use std::{net::Ipv4Addr, path::Path, sync::Arc};

use anyhow::{Context, Result, anyhow};
use tiny_http::{Header, Request, Response};

use crate::files;

/// It serves for as long as it is kept.
pub struct Server {
    /// Of the page. Its random folder keeps other users' programs, and other sites' pages, from finding the design.
    pub address: String,
    server: Arc<tiny_http::Server>,
}

impl Server {
    pub(super) fn start(files: Vec<(String, Vec<u8>)>) -> Result<Self> {
        let server = tiny_http::Server::http((Ipv4Addr::LOCALHOST, 0))
            .map_err(|error| anyhow!("the preview's server could not start: {error}"))?;
        let socket = server
            .server_addr()
            .to_ip()
            .context("the preview's server has no address")?;
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|error| anyhow!("{error}"))?;
        let folder = format!("/{:032x}/", u128::from_le_bytes(secret));
        let address = format!("http://{socket}{folder}index.html");
        let server = Arc::new(server);
        let listener = server.clone();
        std::thread::spawn(move || {
            listener
                .incoming_requests()
                .for_each(|request| answer(request, &folder, &files))
        });
        Ok(Self { address, server })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

fn answer(request: Request, folder: &str, files: &[(String, Vec<u8>)]) {
    let path = request.url().split('?').next().unwrap_or_default();
    let name = path
        .strip_prefix(folder)
        .map(|name| percent_encoding::percent_decode_str(name).decode_utf8_lossy());
    let response = match files.iter().find(|(own, _)| name.as_deref() == Some(own)) {
        Some((name, bytes)) => {
            let kind = match files::extension(Path::new(name)).as_str() {
                "html" => "text/html; charset=utf-8",
                "js" => "text/javascript",
                _ => "application/octet-stream",
            };
            Response::from_data(bytes.as_slice())
                .with_header(Header::from_bytes("Content-Type", kind).expect("it is ASCII"))
        }
        None => Response::from_data([]).with_status_code(404),
    };
    // A browser that has gone is no fault.
    let _ = request.respond(response);
}

#[cfg(test)]
mod tests {
    use std::{
        io::{Read, Write},
        net::TcpStream,
    };

    use super::*;

    #[test]
    fn it_serves_its_own_files_at_its_own_address_and_nothing_else() {
        let server = Server::start(vec![
            ("index.html".into(), b"page".into()),
            ("é.js".into(), b"script".into()),
        ])
        .unwrap();
        let (host, page) = server
            .address
            .strip_prefix("http://")
            .unwrap()
            .split_once('/')
            .unwrap();
        assert!(host.starts_with("127.0.0.1:"));
        let get = |path: &str| {
            let (mut stream, mut answer) = (TcpStream::connect(host).unwrap(), String::new());
            write!(stream, "GET /{path} HTTP/1.0\r\n\r\n").unwrap();
            stream.read_to_string(&mut answer).unwrap();
            answer
        };
        assert!(get(&format!("{page}?bare")).ends_with("page"));
        assert!(get(&page.replace("index.html", "%C3%A9.js")).contains("text/javascript"));
        for path in ["index.html", &page.replace("index.html", "../Cargo.toml")] {
            assert!(get(path).contains(" 404 "), "{path}");
        }
    }
}
