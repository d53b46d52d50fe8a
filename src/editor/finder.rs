//! Files that are opened from macOS's Finder. They come as a message to the application's delegate,
//! and not as arguments. winit's delegate does not answer that message, so we add the method to it.

use std::{
    path::PathBuf,
    sync::{Mutex, OnceLock},
};

use objc2::{
    class, msg_send,
    runtime::{AnyObject, Imp, Sel},
    sel,
};
use objc2_foundation::{NSArray, NSURL};

use crate::job::lock;

static OPENED: Mutex<Option<PathBuf>> = Mutex::new(None);
static WINDOW: OnceLock<egui::Context> = OnceLock::new();

type OpenUrls = extern "C-unwind" fn(&AnyObject, Sel, &AnyObject, &NSArray<NSURL>);

extern "C-unwind" fn open_urls(_: &AnyObject, _: Sel, _: &AnyObject, urls: &NSArray<NSURL>) {
    let path = urls.firstObject().and_then(|url| url.path());
    *lock(&OPENED) = path.map(|path| path.to_string().into());
    if let Some(window) = WINDOW.get() {
        window.request_repaint();
    }
}

/// Call it on the main thread, once the event loop has been built and before it runs.
pub fn listen() {
    // SAFETY: both messages take nothing and return an object or nil, and `open_urls` has the
    // signature that "v@:@@" describes and that AppKit calls `application:openURLs:` with.
    unsafe {
        let application: *mut AnyObject = msg_send![class!(NSApplication), sharedApplication];
        let delegate: *mut AnyObject = msg_send![application, delegate];
        if let Some(delegate) = delegate.as_ref() {
            objc2::ffi::class_addMethod(
                std::ptr::from_ref(delegate.class()).cast_mut(),
                sel!(application:openURLs:),
                std::mem::transmute::<OpenUrls, Imp>(open_urls),
                c"v@:@@".as_ptr(),
            );
        }
    }
}

/// The window is woken when another file comes.
pub fn take_opened_file(ctx: &egui::Context) -> Option<PathBuf> {
    WINDOW.get_or_init(|| ctx.clone());
    lock(&OPENED).take()
}
