//! The proofs that the exercises ask for. They build on those of the handout, and repeat none of them.

use super::{Document, Lesson};
use crate::Bite;

impl Lesson<'_> {
    fn at(&self, row: u32, col: u32) -> String {
        self.squares(&[Bite::new(row, col)], "or")
    }

    pub(super) fn third_row_of_one(&self, document: &mut Document) {
        document.theorem("$⟨a,b,1⟩$ is a P-position only for $⟨3,1,1⟩$ and $⟨2,2,1⟩$.");
        document.proof(format!(
            "$⟨3,1,1⟩$ is the pair of equal arms that wins the $3x3$ board. $⟨2,2,1⟩$ is $⟨3,2⟩$ with rows and \
             columns swapped, so it is a P-position by the strategy for two rows. Every other has a winning move. \
             If $b >= 2$, then $a >= 3$, and {} leaves $⟨2,2,1⟩$. If $b=1$ and $a >= 4$, then {} leaves \
             $⟨3,1,1⟩$. From $⟨2,1,1⟩$ leave $⟨2,1⟩$, and from $⟨1,1,1⟩$ leave the poison.",
            self.at(1, 3),
            self.at(1, 4),
        ));
        document.end_proof();
    }

    pub(super) fn third_row_of_two(&self, document: &mut Document) {
        document.theorem("$⟨a,b,2⟩$ is a P-position exactly when $a=b+2$.");
        document.proof(
            "By induction on the number of squares. First let $a$ differ from $b+2$. Then there is a winning move:",
        );
        document.numbered(&[
            "If $a >= b+3$, shorten the first row to leave $⟨b+2,b,2⟩$.".into(),
            "If $4 <= a <= b+1$, shorten the second row to leave $⟨a,a-2,2⟩$.".into(),
            format!("If $a=3$, then {} leaves $⟨3,1,1⟩$. If $a=2$, leave $⟨2,2,1⟩$.", self.at(2, 2)),
        ]);
        document.paragraph(
            "Now let $a=b+2$, so that $a >= 4$. A bite that spares the third row changes the difference of the first \
             two, and so leaves one of the positions above. A bite that shortens it to one square leaves $⟨a,b,1⟩$, \
             $⟨a,1,1⟩$ or $⟨1,1,1⟩$, and none of those is a P-position, by Exercise 4. A bite that removes it leaves \
             $⟨a,b⟩$ or $⟨a⟩$, and neither is a P-position, by the strategy for two rows. So every bite loses.",
        );
        document.end_proof();
    }

    pub(super) fn only_move_on_a_square(&self, document: &mut Document) {
        let inner = self.at(2, 2);
        document.theorem(format!("On a square board larger than $1x1$, the only winning first move is {inner}."));
        document.proof(format!(
            "The strategy for square boards shows that {inner} leaves a P-position. Any other bite outside the \
             poison's row and column leaves the square {inner} in place. The opponent bites it, and leaves that very \
             P-position. A bite in the poison's row or column, if it spares the poison, leaves a full board that is \
             not $1x1$. There the opponent moves first, and so wins."
        ));
        document.end_proof();
    }
}
