//! The three classic proofs, each with its diagrams.

use super::{Document, Lesson, named};
use crate::fault::Result;
use crate::report::figure::{Annotations, Frame, Strip};
use crate::report::game::Game;
use crate::{Bite, Board, Position};

impl Lesson<'_> {
    pub(super) fn strategy_stealing(&self, document: &mut Document) -> Result<()> {
        document.theorem("The first player wins on every board but $1x1$, where the only move is to eat the poison.");
        document.proof(format!(
            "By strategy stealing. Every bite eats something, so the game ends, and there are no draws: in \
             each position one of the players can force a win. Let the first player take only the far corner, at \
             the {} right. If that wins, we are done. If it loses, the second player has a winning reply, which \
             leaves a P-position. But every bite on the full board eats the far corner too, so that reply, made \
             as the first move, leaves the very same P-position. Either way the first player has a winning move. \
             The proof does not say which move that is.",
            self.convention.edges().1
        ));
        document.end_proof();
        let (board, start) = (self.board, self.board.position());
        let corner = Bite::new(board.height(), board.width());
        let Some(nibbled) = start.after(corner) else {
            document.paragraph("Our board is the exception: its far corner is the poison.");
            return Ok(());
        };
        let step = |from: &Position, bite: Bite, words: &str| {
            Frame { bite: Some(bite), ..Frame::new(from.clone()) }.saying(words)
        };
        let result = |left: Position| Frame::new(left).saying("a P-position");
        let opening = step(&start, corner, "the far corner");
        let reply = self.oracle.winning_moves(&nibbled)?.first().copied();
        let Some((reply, left)) = reply.and_then(|reply| Some((reply, start.after(reply)?))) else {
            document.paragraph(format!(
                "On the ${board}$ board the first case holds: the far corner leaves the P-position ${}$, so there \
                 is no reply to steal.",
                named(&nibbled)
            ));
            return document.figure(self.gallery(vec![opening, result(nibbled)], "The far corner wins."));
        };
        document.paragraph(format!(
            "On the ${board}$ board the far corner loses: the second player answers at {} and leaves the \
             P-position ${}$. So the first player steals that reply, and opens with {}.",
            self.squares(&[reply], "or"),
            named(&left),
            self.first_moves(&[reply]),
        ));
        let refuted = vec![opening, step(&nibbled, reply, "the winning reply"), result(left.clone())];
        document.figure(self.gallery(refuted, "The far corner, and the reply that refutes it."))?;
        let stolen = vec![step(&start, reply, "the stolen reply"), result(left)];
        document.figure(self.gallery(stolen, "The same bite as a first move leaves the same position."))
    }

    pub(super) fn two_rows(&self, document: &mut Document) -> Result<()> {
        let (near, far) = self.convention.edges();
        // Column m holds the m-th square, or counting from zero the one after.
        let (long, short, range) =
            if self.convention.zero_based { ("m+1", "m", "0 <= m < n-1") } else { ("m", "m-1", "1 <= m < n") };
        document.theorem(format!(
            "$⟨n,n-1⟩$ is a P-position for every $n >= 1$. So on two rows of $n$ squares the first player \
             wins by taking the far corner, and from then on always leaves the {near} row one square longer than \
             the {far} row."
        ));
        document.proof(format!(
            "By induction on $n$. For $n=1$ only the poison is left, and the player to move loses. For \
             larger $n$, a bite that spares the poison is of one of two kinds, with ${range}$."
        ));
        document.numbered(&[
            format!(
                "It is in column $m+1$ of the {near} row, and leaves $⟨{long},{long}⟩$. Answer with column $m$ of \
                 the {far} row."
            ),
            format!(
                "It is in column $m$ of the {far} row, and leaves $⟨n,{short}⟩$. Answer with column $m+1$ of the \
                 {near} row."
            ),
        ]);
        document.paragraph(format!(
            "Both answers leave $⟨{long},{short}⟩$, which is a P-position by induction, since ${long} < n$. So every \
             bite from $⟨n,n-1⟩$ loses. Any other position on two rows is an N-position, since one bite brings it \
             to that form: the far corner if the rows are equal, and otherwise a bite in the {near} row."
        ));
        document.end_proof();
        let (in_near_row, in_far_row) = (Bite::new(1, 4), Bite::new(2, 3));
        for (case, bites) in [(1, [in_near_row, in_far_row]), (2, [in_far_row, in_near_row])] {
            let caption = format!("Case {case}, with $n=6$ and $m={}$.", self.convention.index(in_far_row.col));
            document.figure(self.demonstration(Position::new([6, 5])?, &bites, ["Opponent", "You"], &caption)?)?;
        }
        Ok(())
    }

    pub(super) fn square_boards(&self, document: &mut Document) -> Result<()> {
        document.theorem(format!(
            "On a square board larger than $1x1$, the first player wins by biting at {}, diagonally next \
             to the poison.",
            self.squares(&[Bite::new(2, 2)], "or")
        ));
        document.proof(
            "That leaves the poison's row and the poison's column: two arms of equal length. A bite that \
             spares the poison shortens just one arm. Answer by shortening the other to match, that is, answer \
             $(i,j)$ with $(j,i)$. The arms are equal again after each answer, and they get shorter, so in the end \
             the opponent is left with the poison alone.",
        );
        document.end_proof();
        let bites = [Bite::new(2, 2), Bite::new(1, 3), Bite::new(3, 1)];
        let caption = "Leave two equal arms, then mirror every bite.";
        document.figure(self.demonstration(Board::of(4, 4).position(), &bites, ["You", "Opponent"], caption)?)
    }

    fn demonstration(&self, start: Position, bites: &[Bite], players: [&str; 2], caption: &str) -> Result<Strip> {
        let shown = Annotations { players: Some(players.map(String::from)), ..Annotations::default() };
        let mut game = Game::new(start);
        bites.iter().for_each(|&bite| game.play(bite));
        self.game_figure(&game, &shown, caption)
    }
}
